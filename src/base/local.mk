noinst_LTLIBRARIES += %D%/libbase.la
%C%_libbase_la_SOURCES = \
	%D%/averages.c %D%/averages.h \
	%D%/claims.c %D%/claims.h \
	%D%/compiler.h \
	%D%/system/control_groups.c %D%/system/control_groups.h \
	%D%/system/real_cores.c %D%/system/real_cores.h \
	%D%/drafts.c %D%/drafts.h \
	%D%/elf/made_library.c %D%/elf/made_library.h \
	%D%/file_id.c %D%/file_id.h \
	%D%/heap.c %D%/heap.h \
	%D%/leak_roots.c %D%/leak_roots.h \
	%D%/lines.c %D%/lines.h \
	%D%/list.h \
	%D%/map.c %D%/map.h \
	%D%/word_map.c %D%/word_map.h \
	%D%/memory.c %D%/memory.h \
	%D%/message.c %D%/message.h \
	%D%/output.c %D%/output.h \
	%D%/system/own_folder.c %D%/system/own_folder.h \
	%D%/piecewise.c %D%/piecewise.h \
	%D%/system/search.c %D%/system/search.h \
	%D%/signal_mask.c %D%/signal_mask.h \
	%D%/ranges/spans.c %D%/ranges/spans.h \
	%D%/text.c %D%/text.h \
	%D%/units.c %D%/units.h \
	%D%/utf8.c %D%/utf8.h \
	%D%/valgrind.h
%C%_libbase_la_LIBADD = -lm
