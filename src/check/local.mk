noinst_LTLIBRARIES += %D%/libcheck.la
%C%_libcheck_la_SOURCES = \
	%D%/agreement.c %D%/agreement.h \
	%D%/balance.c %D%/balance.h \
	%D%/collectives.c %D%/collectives.h \
	%D%/deadlock.c %D%/deadlock.h \
	%D%/leftovers.c %D%/leftovers.h \
	%D%/messages.c %D%/messages.h \
	%D%/mismatch.c %D%/mismatch.h \
	%D%/stall.c %D%/stall.h
