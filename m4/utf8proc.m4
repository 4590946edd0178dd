dnl ORRERY_UTF8PROC: sets UTF8PROC_CFLAGS and UTF8PROC_LIBS, and UTF8PROC_SONAME, the name under
dnl which a job opens the library.
AC_DEFUN([ORRERY_UTF8PROC], [
PKG_CHECK_MODULES([UTF8PROC], [libutf8proc])
UTF8PROC_SONAME=
orrery_libs=$LIBS
LIBS="$UTF8PROC_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_CALL([], [utf8proc_iterate])],
    [UTF8PROC_SONAME=`$OBJDUMP -p conftest$EXEEXT | sed -n '/NEEDED.*utf8proc/s/.* //p'`])
LIBS=$orrery_libs
AS_IF([test -z "$UTF8PROC_SONAME"], [AC_MSG_ERROR([a shared utf8proc is needed])])
AC_SUBST([UTF8PROC_SONAME])
])
