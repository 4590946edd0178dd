COMMAND_CPPFLAGS = $(AM_CPPFLAGS) \
	-DLIBDIR_FROM_BINDIR='"$(LIBDIR_FROM_BINDIR)"' \
	-DINCLUDEDIR_FROM_BINDIR='"$(INCLUDEDIR_FROM_BINDIR)"'

bin_PROGRAMS += %D%/smpicc %D%/smpirun

%C%_smpicc_SOURCES = %D%/command.c %D%/command.h %D%/smpicc.c
%C%_smpicc_CPPFLAGS = $(COMMAND_CPPFLAGS) -DDEFAULT_COMPILER='"$(CC)"'
%C%_smpicc_LDADD = src/base/libbase.la

%C%_smpirun_SOURCES = \
	%D%/command.c %D%/command.h \
	%D%/executable.c %D%/executable.h \
	%D%/launch.c %D%/launch.h \
	%D%/smpirun.c
%C%_smpirun_CPPFLAGS = $(COMMAND_CPPFLAGS)
%C%_smpirun_LDADD = src/base/libbase.la

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = %D%/orrery.pc
