pkglibexec_PROGRAMS += %D%/replayer
%C%_replayer_SOURCES = %D%/main.c
%C%_replayer_LDADD = src/runtime/libmpi_abi.la
