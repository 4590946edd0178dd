noinst_LTLIBRARIES += %D%/libmpi.la
%C%_libmpi_la_SOURCES = \
	%D%/attribute.c %D%/attribute.h \
	%D%/check.h \
	%D%/errhandler.h \
	%D%/error.h \
	%D%/handle.c %D%/handle.h \
	%D%/info.h \
	%D%/rank.c %D%/rank.h \
	%D%/request.h \
	%D%/status.h \
	%D%/types.h \
	%D%/world.h

include %D%/coll/local.mk
include %D%/comm/local.mk
include %D%/datatype/local.mk
include %D%/p2p/local.mk
