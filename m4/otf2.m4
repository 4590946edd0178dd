dnl ORRERY_OTF2: sets HAVE_OTF2, and OTF2_SONAME, the name under which the library is opened.
dnl Distributions give it different ones.
AC_DEFUN([ORRERY_OTF2], [
AC_ARG_WITH([otf2], [AS_HELP_STRING([--without-otf2], [write no OTF2 traces, even if OTF2 is found])])
OTF2_SONAME=
AS_IF([test "$with_otf2" != no], [PKG_CHECK_MODULES([OTF2], [otf2 >= 3.0], [
    orrery_libs=$LIBS
    LIBS="$OTF2_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [OTF2_Archive_Open])],
        [OTF2_SONAME=`$OBJDUMP -p conftest$EXEEXT | sed -n '/NEEDED.*\(otf2\|trace-format2\)/s/.* //p'`])
    LIBS=$orrery_libs
], [:])])
AC_SUBST([OTF2_SONAME])
AM_CONDITIONAL([HAVE_OTF2], [test -n "$OTF2_SONAME"])
])
