noinst_LTLIBRARIES += %D%/libmodel.la
%C%_libmodel_la_SOURCES = \
	%D%/crowd.c %D%/crowd.h \
	%D%/failure.c %D%/failure.h \
	%D%/machine.c %D%/machine.h \
	%D%/noise.c %D%/noise.h \
	%D%/tables.c %D%/tables.h \
	%D%/host/cpu.c %D%/host/cpu.h \
	%D%/host/disk.c %D%/host/disk.h \
	%D%/host/energy.c %D%/host/energy.h \
	%D%/network/bulk.c %D%/network/bulk.h \
	%D%/network/bus.c %D%/network/bus.h \
	%D%/network/convoy.c %D%/network/convoy.h \
	%D%/network/turnstile.h \
	%D%/network/network.c %D%/network/network.h \
	%D%/network/path.c %D%/network/path.h \
	%D%/network/watched_links.c %D%/network/watched_links.h \
	%D%/node/attention.c %D%/node/attention.h \
	%D%/node/cards.c %D%/node/cards.h \
	%D%/node/cores.h \
	%D%/node/driven.c %D%/node/driven.h \
	%D%/node/latch.c %D%/node/latch.h \
	%D%/node/messages.c %D%/node/messages.h \
	%D%/node/node.c %D%/node/node.h \
	%D%/node/traffic.c %D%/node/traffic.h \
	%D%/sharing/bottleneck.c %D%/sharing/bottleneck.h \
	%D%/sharing/contention.c %D%/sharing/contention.h \
	%D%/sharing/filling.c %D%/sharing/filling.h \
	%D%/sharing/flow.c %D%/sharing/flow.h \
	%D%/sharing/mesh.c %D%/sharing/mesh.h
