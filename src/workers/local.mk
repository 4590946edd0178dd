noinst_LTLIBRARIES += %D%/libworkers.la
%C%_libworkers_la_SOURCES = \
	%D%/account.c %D%/account.h \
	%D%/advance.c %D%/advance.h \
	%D%/bounds.c %D%/bounds.h \
	%D%/crew.c %D%/crew.h \
	%D%/crowding.c %D%/crowding.h \
	%D%/departure.c %D%/departure.h \
	%D%/dispatch.c %D%/dispatch.h \
	%D%/grain.h \
	%D%/growth.c %D%/growth.h \
	%D%/habits.c %D%/habits.h \
	%D%/legs.c %D%/legs.h \
	%D%/outing.h \
	%D%/probing.c %D%/probing.h \
	%D%/recall.c %D%/recall.h \
	%D%/recess.c %D%/recess.h \
	%D%/slowdown.c %D%/slowdown.h \
	%D%/workers.c %D%/workers.h
