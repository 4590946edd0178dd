noinst_LTLIBRARIES += %D%/libheadroom.la
%C%_libheadroom_la_SOURCES = %D%/headroom.c %D%/headroom.h

# The one library that is installed. Its name is the one that the MPI standard's ABI gives.
lib_LTLIBRARIES += %D%/libmpi_abi.la
%C%_libmpi_abi_la_SOURCES = \
	%D%/commands.c %D%/commands.h \
	%D%/ending.c %D%/ending.h \
	%D%/hosts.c %D%/hosts.h \
	%D%/interruption.c %D%/interruption.h \
	%D%/job.c %D%/job.h \
	%D%/memory_watch.c %D%/memory_watch.h \
	%D%/parallel.c %D%/parallel.h \
	%D%/preemption.c %D%/preemption.h \
	%D%/progress.c %D%/progress.h \
	%D%/rank_variables.c %D%/rank_variables.h \
	%D%/resources.c %D%/resources.h \
	%D%/result.c %D%/result.h \
	%D%/saving.c %D%/saving.h \
	%D%/start.c
%C%_libmpi_abi_la_LIBADD = \
	%D%/libheadroom.la \
	src/replay/libreplay.la \
	src/observe/libobserve.la \
	src/steps/libsteps.la \
	src/allocations/liballocations.la \
	src/binding/libbinding.la \
	src/check/libcheck.la \
	src/workers/libworkers.la \
	src/debug/libdebug.la \
	src/mpi/libmpi.la \
	src/libc/libstandins.la \
	src/compute/libcompute.la \
	src/dwarf/libdwarf.la \
	src/process/libprocess.la \
	src/model/network/simgrid/libclient.la \
	src/model/libmodel.la \
	src/platform/libplatform.la \
	src/engine/libengine.la \
	src/settings/libsettings.la \
	src/abi/libabi.la \
	src/base/libbase.la
# initfirst: the program's data is noted before any constructor runs.
# now: lazy binding would take kilobytes of a rank's stack.
%C%_libmpi_abi_la_LDFLAGS = -version-info 1:0:0 -Wl,-z,initfirst -Wl,-z,now

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = %D%/orrery.pc

# SimGrid's names for the functions of smpi_host.h.
smpiinclude_HEADERS += include/smpi/smpi_host.h
sgincludedir = $(includedir)/orrery/simgrid
sgpluginsincludedir = $(sgincludedir)/plugins
sginclude_HEADERS = include/sg/host.h
sgpluginsinclude_HEADERS = include/sg/plugins/energy.h

install-exec-hook: install-library-alias
uninstall-hook: uninstall-library-alias
.PHONY: install-library-alias uninstall-library-alias

install-library-alias:
	cd "$(DESTDIR)$(libdir)" && rm -f liborrery.so && $(LN_S) libmpi_abi.so.1 liborrery.so

uninstall-library-alias:
	rm -f "$(DESTDIR)$(libdir)/liborrery.so"
