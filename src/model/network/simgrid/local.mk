noinst_LTLIBRARIES += %D%/libclient.la
%C%_libclient_la_SOURCES = \
	%D%/client.c %D%/client.h \
	%D%/launch.c %D%/launch.h \
	%D%/protocol.c %D%/protocol.h
%C%_libclient_la_CPPFLAGS = $(AM_CPPFLAGS) -DLIBEXECDIR_FROM_LIBDIR='"$(LIBEXECDIR_FROM_LIBDIR)"'
