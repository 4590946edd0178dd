noinst_LTLIBRARIES += %D%/libmpi.la
%C%_libmpi_la_SOURCES = \
	%D%/abi.c \
	%D%/attribute.c %D%/attribute.h \
	%D%/check.h \
	%D%/environment.c %D%/environment.h \
	%D%/errhandler.c %D%/errhandler.h \
	%D%/error.c %D%/error.h \
	%D%/error_codes.c %D%/error_codes.h \
	%D%/handle.c %D%/handle.h \
	%D%/info.c %D%/info.h \
	%D%/init.c \
	%D%/observers.c %D%/observers.h \
	%D%/rank.c %D%/rank.h \
	%D%/request.c %D%/request.h \
	%D%/status.c %D%/status.h \
	%D%/types.h \
	%D%/world.c %D%/world.h

include %D%/coll/local.mk
include %D%/comm/local.mk
include %D%/datatype/local.mk
include %D%/dynamic/local.mk
include %D%/io/local.mk
include %D%/mismatch/local.mk
include %D%/p2p/local.mk
include %D%/rma/local.mk
include %D%/tool/local.mk
