# End-to-end tests use a real installation, staged in the build folder, as $ORRERY_PREFIX.
STAGE = $(abs_builddir)/%D%/stage

check_DATA = %D%/stage/stamp
%D%/stage/stamp: $(lib_LTLIBRARIES) $(bin_PROGRAMS) $(pkglibexec_PROGRAMS) $(smpiinclude_HEADERS) \
		$(childlib_DATA) $(foreign_LTLIBRARIES) $(foreign_DATA) $(SONAME_FOLDER)/stamp \
		$(dist_batch_SCRIPTS) $(dist_batch_DATA)
	$(AM_V_GEN)rm -rf "$(STAGE)" && \
	$(MAKE) $(AM_MAKEFLAGS) DESTDIR="$(STAGE)" install >%D%/stage.log 2>&1 && touch $@

clean-local:
	rm -rf "$(STAGE)" %D%/stage.log

BUILT_WITH =
if HAVE_CMOCKA
BUILT_WITH += cmocka
else
TESTS += %D%/unit/absent.sh
endif
if HAVE_FORTRAN
BUILT_WITH += Fortran
endif
if HAVE_OTF2
BUILT_WITH += OTF2
endif
if HAVE_SIMGRID
BUILT_WITH += SimGrid
endif
if HAVE_ZYDIS
BUILT_WITH += Zydis
endif
EXTRA_DIST += %D%/unit/absent.sh

# A sanitized library needs sanitized programs.
# GCC 12's leak check may misjudge the thread-local block of a library that dlopen() added, and crash.
AM_TESTS_ENVIRONMENT = \
	export ASAN_OPTIONS=intercept_tls_get_addr=0; \
	export ORRERY_PREFIX="$(STAGE)$(prefix)"; \
	export ORRERY_TEST_BUILD="$(abs_builddir)/%D%"; \
	export ORRERY_TEST_BUILT_WITH="$$(echo $(BUILT_WITH))"; \
	export ORRERY_TEST_CFLAGS="$$(for flag in $(CFLAGS); do \
		case $$flag in (-f*sanitize*) printf '%s ' "$$flag";; esac; done)";

TEST_EXTENSIONS = .sh .c
SH_LOG_COMPILER = $(SHELL)
C_LOG_COMPILER = $(SHELL) $(srcdir)/%D%/mpi/run-program

include %D%/accuracy/local.mk
include %D%/checker/local.mk
include %D%/collectives/local.mk
include %D%/commands/local.mk
include %D%/foreign/local.mk
include %D%/functions/local.mk
include %D%/languages/local.mk
include %D%/mpi/local.mk
include %D%/networks/local.mk
include %D%/nodes/local.mk
include %D%/polling/local.mk
include %D%/programs/local.mk
include %D%/ranks/local.mk
include %D%/simgrid/local.mk
include %D%/steps/local.mk
include %D%/sweep/local.mk
include %D%/threads/local.mk
include %D%/traces/local.mk
include %D%/unit/local.mk
include %D%/work/local.mk
include %D%/workers/local.mk
