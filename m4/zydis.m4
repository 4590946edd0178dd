dnl ORRERY_ZYDIS: sets HAVE_ZYDIS, and ZYDIS_SONAME, the name under which the library is opened.
AC_DEFUN([ORRERY_ZYDIS], [
AC_ARG_WITH([zydis], [AS_HELP_STRING([--without-zydis],
    [simulate every turn of a loop that only waits, even if Zydis is found])])
AC_MSG_CHECKING([for Zydis 4 on x86-64])
ZYDIS_SONAME=
AS_IF([test "$with_zydis" != no && test "$host_cpu" = x86_64], [
    orrery_libs=$LIBS
    LIBS="-lZydis $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [ZydisDecoderDecodeFull])],
        [ZYDIS_SONAME=`$OBJDUMP -p conftest$EXEEXT | sed -n '/NEEDED.*Zydis/s/.* //p'`])
    LIBS=$orrery_libs
])
AC_MSG_RESULT([${ZYDIS_SONAME:-no}])
AC_SUBST([ZYDIS_SONAME])
AM_CONDITIONAL([HAVE_ZYDIS], [test -n "$ZYDIS_SONAME"])
])
