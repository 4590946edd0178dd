#!/bin/sh
# Stacks are executable exactly when an object asks for that, and heap trampolines are private.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

build nested -pthread -ldl
run 0 3 ./nested unasked
run 0 3 ./nested on_the_heap

# With no sanitizer, which may move its variables off the stack.
"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o nested_library "$here/nested_library.c" -Wl,-z,execstack
run 0 3 ./nested opened
build nested -pthread -ldl -Wl,--no-as-needed ./nested_library
run 0 3 ./nested asked

build nested -pthread -ldl -Wl,-z,execstack
run 0 3 ./nested asked
