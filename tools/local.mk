COMMAND_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tools $(JANSSON_CFLAGS) $(GSL_CFLAGS) \
	-DLIBDIR_FROM_BINDIR='"$(LIBDIR_FROM_BINDIR)"' \
	-DDATADIR_FROM_BINDIR='"$(DATADIR_FROM_BINDIR)"' \
	-DINCLUDEDIR_FROM_BINDIR='"$(INCLUDEDIR_FROM_BINDIR)"'

bin_PROGRAMS += %D%/smpicc %D%/smpicxx %D%/smpirun

noinst_LTLIBRARIES += %D%/libcommand.la
%C%_libcommand_la_SOURCES = \
	%D%/command.c %D%/command.h \
	%D%/compiler_wrapper.c %D%/compiler_wrapper.h \
	%D%/link_record.c %D%/link_record.h \
	%D%/relink.c %D%/relink.h
%C%_libcommand_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
COMMAND_LIBS = %D%/libcommand.la src/base/libbase.la

%C%_smpicc_SOURCES = %D%/smpicc.c
%C%_smpicc_CPPFLAGS = $(COMMAND_CPPFLAGS) -DDEFAULT_COMPILER='"$(CC)"'
%C%_smpicc_LDADD = $(COMMAND_LIBS)

%C%_smpicxx_SOURCES = %D%/smpicxx.c
%C%_smpicxx_CPPFLAGS = $(COMMAND_CPPFLAGS) -DDEFAULT_COMPILER='"$(CXX)"'
%C%_smpicxx_LDADD = $(COMMAND_LIBS)

%C%_smpirun_SOURCES = \
	%D%/executable.c %D%/executable.h \
	%D%/launch.c %D%/launch.h \
	%D%/smpirun.c \
	src/mpi/coll/names.c
%C%_smpirun_CPPFLAGS = $(COMMAND_CPPFLAGS) -DLIBEXECDIR_FROM_BINDIR='"$(LIBEXECDIR_FROM_BINDIR)"'
%C%_smpirun_LDADD = $(COMMAND_LIBS)

dist_pkgdata_DATA = %D%/orrery.gdb

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = %D%/orrery.pc

include %D%/orrery/local.mk
