#!/bin/sh
# CMake finds MPI in smpicc.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
needs cmake

cp "$here/report.c" .
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
project(probe C)
find_package(MPI REQUIRED)
add_executable(report report.c)
target_link_libraries(report MPI::MPI_C)
END
gives 0 cmake -S . -B tree -DMPI_C_COMPILER="$(command -v smpicc)" \
    -DCMAKE_C_FLAGS="$sanitizers"
gives 0 cmake --build tree
gives 0 smpirun -np 2 tree/report
prints 'size 2'
