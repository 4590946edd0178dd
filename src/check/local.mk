noinst_LTLIBRARIES += %D%/libcheck.la
%C%_libcheck_la_SOURCES = \
	%D%/agreement.c %D%/agreement.h \
	%D%/balance.c %D%/balance.h \
	%D%/collectives.c %D%/collectives.h \
	%D%/deadlock.c %D%/deadlock.h \
	%D%/leftovers.c %D%/leftovers.h \
	%D%/messages.c %D%/messages.h \
	%D%/mismatch.c %D%/mismatch.h \
	%D%/near_matches.c %D%/near_matches.h \
	%D%/stall.c %D%/stall.h \
	%D%/strict/accesses.c %D%/strict/accesses.h \
	%D%/strict/buffering.c %D%/strict/buffering.h \
	%D%/strict/collective_buffers.c %D%/strict/collective_buffers.h \
	%D%/strict/endings.c %D%/strict/endings.h \
	%D%/strict/extents.c %D%/strict/extents.h \
	%D%/strict/findings.c %D%/strict/findings.h \
	%D%/strict/cover.c %D%/strict/cover.h \
	%D%/strict/limits.c %D%/strict/limits.h \
	%D%/strict/loans.c %D%/strict/loans.h \
	%D%/strict/lull.c %D%/strict/lull.h \
	%D%/strict/order.c %D%/strict/order.h \
	%D%/strict/per_rank.h \
	%D%/strict/strict.c %D%/strict/strict.h \
	%D%/strict/windows.c %D%/strict/windows.h
