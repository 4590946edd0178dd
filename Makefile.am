# Each folder's local.mk appends to the variables that start here.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include/smpi $(UNWIND_CFLAGS) \
	$(UTF8PROC_CFLAGS)
AM_CFLAGS = -std=c11 -fvisibility=hidden -fno-plt $(WARNING_CFLAGS)

bin_PROGRAMS =
bin_SCRIPTS =
check_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
noinst_PROGRAMS =
pkglibexec_PROGRAMS =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md README.md tools/check_layers.py tools/demo tools/prepare.sh tools/test
MAINTAINERCLEANFILES =
TESTS =

# Our headers get a folder of their own, as another MPI may own $(includedir)/mpi.h.
smpiincludedir = $(includedir)/orrery/smpi
smpiinclude_HEADERS =

include src/base/local.mk
include src/abi/local.mk
include src/settings/local.mk
include src/engine/local.mk
include src/platform/local.mk
include src/model/local.mk
include src/model/network/simgrid/local.mk
include src/process/local.mk
include src/dwarf/local.mk
include src/compute/local.mk
include src/libc/local.mk
include src/mpi/local.mk
include src/debug/local.mk
include src/workers/local.mk
include src/check/local.mk
include src/binding/local.mk
include src/allocations/local.mk
include src/steps/local.mk
include src/observe/local.mk
include src/replay/local.mk
include src/runtime/local.mk
include src/commands/local.mk
include src/binding/fortran/local.mk
include src/binding/foreign/local.mk
include platforms/local.mk
include examples/local.mk
include docs/local.mk
include tests/local.mk
include bench/local.mk
