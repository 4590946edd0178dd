#!/bin/sh
# Programs built with AddressSanitizer, on a library that is not.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libprivate.so "$here/private_library.c"
build private_data -fsanitize=address -L. -lprivate -Wl,-rpath,"$scratch"
run 0 3 ./private_data 07
[ "$(wc -l <err)" = 1 ] || fail "AddressSanitizer complains"
build mismatched -fsanitize=address
ASAN_OPTIONS=${ASAN_OPTIONS:-}:exitcode=9 run 9 2 ./mismatched overflow
says "in overflow .*mismatched.c:$(line_of mismatched.c overflow)"
ASAN_OPTIONS=${ASAN_OPTIONS:-}:allocator_release_to_os_interval_ms=0:quarantine_size_mb=1
export ASAN_OPTIONS
run 0 2 --cfg=smpi/wtime:1 ./mismatched allocations
