if HAVE_SIMGRID
pkglibexec_PROGRAMS += %D%/simgrid-engine
%C%_simgrid_engine_SOURCES = \
	%D%/conductor.c %D%/conductor.h \
	%D%/main.c \
	%D%/platform_copy.c %D%/platform_copy.h \
	src/model/network/simgrid/protocol.c
# Without our MPI headers, whose names SimGrid has too.
%C%_simgrid_engine_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(SIMGRID_CFLAGS)
%C%_simgrid_engine_LDADD = src/platform/libplatform.la src/settings/libsettings.la \
	src/base/libbase.la $(SIMGRID_LIBS) -lm
endif
