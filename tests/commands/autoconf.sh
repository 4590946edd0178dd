#!/bin/sh
# A configure script finds MPI in smpicc, and can run what it builds.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
needs autoconf

cat >configure.ac <<'END'
AC_INIT([probe], [1])
AC_PROG_CC
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([no MPI])])
AC_CHECK_FUNC([MPI_No_such_call], [AC_MSG_ERROR([too much MPI])])
AC_RUN_IFELSE([AC_LANG_PROGRAM([#include <mpi.h>], [MPI_Init(0, 0); return MPI_Finalize();])],
              [], [AC_MSG_ERROR([it does not run])])
END
gives 0 autoconf
gives 0 ./configure CC=smpicc CFLAGS="$sanitizers"
