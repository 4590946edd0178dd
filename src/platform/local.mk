noinst_LTLIBRARIES += %D%/libxmltree.la
%C%_libxmltree_la_SOURCES = \
	%D%/xml.c %D%/xml.h \
	%D%/xml_file.c %D%/xml_file.h \
	%D%/xml_library.c %D%/xml_library.h \
	%D%/xml_parse.c %D%/xml_parse.h
%C%_libxmltree_la_CPPFLAGS = $(AM_CPPFLAGS) $(XML_CFLAGS) -DXML_SONAME='"$(XML_SONAME)"'

noinst_PROGRAMS += %D%/write_parsed_files
%C%_write_parsed_files_LDADD = %D%/libxmltree.la src/base/libbase.la

CLEANFILES += %D%/parsed_files.c
%D%/parsed_files.c: %D%/write_parsed_files$(EXEEXT) $(dist_platforms_DATA)
if CROSS_COMPILING
	$(AM_V_GEN)printf '%s\n' '#include "platform/xml_file.h"' \
		'const struct parsed_file parsed_files[] = {{0}};' >$@
else
	$(AM_V_GEN)(cd $(srcdir) && \
		"$(abs_builddir)/%D%/write_parsed_files" $(dist_platforms_DATA)) >$@.new && mv $@.new $@
endif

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
	%D%/load_disk.c \
	%D%/load_host.c \
	%D%/load_link.c \
	%D%/load_route.c \
	%D%/load_star.c \
	%D%/load_traits.c \
	%D%/load_wattage.c \
	%D%/loader.c %D%/loader.h \
	%D%/mounts.c %D%/mounts.h \
	%D%/names.c %D%/names.h \
	%D%/placement.c %D%/placement.h \
	%D%/platform.c %D%/platform.h \
	%D%/profile.c %D%/profile.h \
	%D%/profile_read.c \
	%D%/routing.c \
	%D%/shipped.c %D%/shipped.h \
	%D%/structure.h \
	%D%/torus.c
nodist_%C%_libplatform_la_SOURCES = %D%/parsed_files.c
%C%_libplatform_la_LIBADD = %D%/libxmltree.la
%C%_libplatform_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DPLATFORMS_FROM_LIBDIR='"$(DATADIR_FROM_LIBDIR)/$(PACKAGE)/platforms"'
