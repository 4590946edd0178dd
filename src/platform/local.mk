noinst_LTLIBRARIES += %D%/libplatform.la
%C%_libplatform_la_SOURCES = \
	%D%/cluster.c %D%/cluster.h \
	%D%/dealer.c %D%/dealer.h \
	%D%/dragonfly.c \
	%D%/fat_tree.c \
	%D%/graph.c %D%/graph.h \
	%D%/hostfile.c %D%/hostfile.h \
	%D%/lines.c %D%/lines.h \
	%D%/link_names.c \
	%D%/load.c \
	%D%/load_cluster.c \
	%D%/load_host.c \
	%D%/load_link.c \
	%D%/load_route.c \
	%D%/load_star.c \
	%D%/load_traits.c \
	%D%/load_wattage.c \
	%D%/loader.c %D%/loader.h \
	%D%/names.c %D%/names.h \
	%D%/placement.c %D%/placement.h \
	%D%/platform.c %D%/platform.h \
	%D%/profile.c %D%/profile.h \
	%D%/profile_read.c \
	%D%/routing.c \
	%D%/shipped.c %D%/shipped.h \
	%D%/structure.h \
	%D%/torus.c \
	%D%/xml.c %D%/xml.h
%C%_libplatform_la_LIBADD = $(EXPAT_LIBS)
%C%_libplatform_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DPLATFORMS_FROM_LIBDIR='"$(DATADIR_FROM_LIBDIR)/$(PACKAGE)/platforms"'
