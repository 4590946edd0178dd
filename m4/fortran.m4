AC_DEFUN([ORRERY_FIND_FORTRAN], [
AC_ARG_ENABLE([fortran], [AS_HELP_STRING([--disable-fortran],
    [build no Fortran bindings (default: build them if gfortran 10 or later is found)])])
AS_IF([test "$enable_fortran" = no], [FC=no])
AC_PROG_FC([gfortran])
])

dnl ORRERY_FORTRAN: sets the conditional HAVE_FORTRAN. Call it before LT_INIT.
AC_DEFUN([ORRERY_FORTRAN], [
AC_REQUIRE([ORRERY_FIND_FORTRAN])
have_fortran=no
AS_IF([test -n "$FC" && test "$FC" != no], [
    AC_MSG_CHECKING([whether $FC is gfortran 10 or later, with its usual integers])
    AC_LANG_PUSH([Fortran])
    orrery_given_flags=$FCFLAGS
    FCFLAGS="$FCFLAGS -fallow-argument-mismatch -fno-backtrace"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([], [[
      use, intrinsic :: iso_fortran_env
      integer, parameter :: gcc = index(compiler_version(), 'GCC')
      integer(merge(4, -1, gcc == 1 .and. kind(0) == 4)) :: usable]])], [have_fortran=yes])
    FCFLAGS=$orrery_given_flags
    AC_LANG_POP([Fortran])
    AC_MSG_RESULT([$have_fortran])])

AS_CASE([$have_fortran,$enable_fortran],
    [no,yes], [AC_MSG_ERROR([--enable-fortran needs gfortran 10 or later])],
    [no,], [AC_MSG_WARN([gfortran 10 or later was not found, so smpif90 will not be built])])
AM_CONDITIONAL([HAVE_FORTRAN], [test "$have_fortran" = yes])
])
