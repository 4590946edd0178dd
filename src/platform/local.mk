noinst_LTLIBRARIES += %D%/libplatform.la
%C%_libplatform_la_SOURCES = \
	%D%/cluster.c %D%/cluster.h \
	%D%/dealer.c %D%/dealer.h \
	%D%/dragonfly.c \
	%D%/fat_tree.c \
	%D%/hostfile.c %D%/hostfile.h \
	%D%/load.c \
	%D%/load_cluster.c \
	%D%/load_route.c \
	%D%/loader.c %D%/loader.h \
	%D%/names.c %D%/names.h \
	%D%/placement.c %D%/placement.h \
	%D%/platform.c %D%/platform.h \
	%D%/shipped.c %D%/shipped.h \
	%D%/structure.h \
	%D%/torus.c \
	%D%/xml.c %D%/xml.h
%C%_libplatform_la_LIBADD = $(EXPAT_LIBS)
%C%_libplatform_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DPLATFORMS_FROM_LIBDIR='"$(DATADIR_FROM_LIBDIR)/$(PACKAGE)/platforms"'
