# End-to-end tests of what makes a rank a process. Each builds its programs with the staged smpicc.
RANKS_TESTS = \
	%D%/caches.sh \
	%D%/children.sh \
	%D%/computation.sh \
	%D%/cores.sh \
	%D%/debugging.sh \
	%D%/endings.sh \
	%D%/examples.sh \
	%D%/headers.sh \
	%D%/interruptions.sh \
	%D%/llvm_openmp.sh \
	%D%/locks.sh \
	%D%/misuse.sh \
	%D%/other_threads.sh \
	%D%/privacy.sh \
	%D%/processes.sh \
	%D%/twins.sh

# These put a tool under the library, which must not be sanitized itself.
TOOL_TESTS = %D%/asan.sh %D%/gdb.sh %D%/memcheck.sh
if !SANITIZED
TESTS += $(TOOL_TESTS)
check_PROGRAMS += %D%/pool_faults
%C%_pool_faults_LDADD = src/base/libbase.la
endif

TESTS += $(RANKS_TESTS)
EXTRA_DIST += $(RANKS_TESTS) $(TOOL_TESTS) \
	%D%/annotated.c \
	%D%/bound.c \
	%D%/cached.c \
	%D%/clocks.c \
	%D%/common.sh \
	%D%/ending.c \
	%D%/expect.h \
	%D%/folding.c \
	%D%/hosts.xml \
	%D%/libc_state.c \
	%D%/locking.c \
	%D%/mismatched.c \
	%D%/misused.c \
	%D%/side_work.c \
	%D%/parent.c \
	%D%/private_data.c \
	%D%/private_library.c \
	%D%/process_state.c \
	%D%/runtimes.c \
	%D%/sampling.c \
	%D%/shortage.c \
	%D%/spinning.c \
	%D%/threaded.c \
	%D%/waiting.c \
	%D%/wide.xml
