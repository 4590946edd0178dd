noinst_LTLIBRARIES += %D%/libwrapper.la
%C%_libwrapper_la_SOURCES = \
	%D%/compiler_wrapper.c %D%/compiler_wrapper.h \
	%D%/relink.c %D%/relink.h
%C%_libwrapper_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
WRAPPER_LIBS = %D%/libwrapper.la $(COMMAND_LIBS) $(ELF_LIBS)

bin_PROGRAMS += %D%/smpicc %D%/smpicxx

%C%_smpicc_SOURCES = %D%/smpicc.c
%C%_smpicc_CPPFLAGS = $(COMMAND_CPPFLAGS) -DDEFAULT_COMPILER='"$(CC)"'
%C%_smpicc_LDADD = $(WRAPPER_LIBS)

%C%_smpicxx_SOURCES = %D%/smpicxx.c
%C%_smpicxx_CPPFLAGS = $(COMMAND_CPPFLAGS) -DDEFAULT_COMPILER='"$(CXX)"'
%C%_smpicxx_LDADD = $(WRAPPER_LIBS)
