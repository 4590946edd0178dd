dnl ORRERY_LIBXML2: sets XML_CFLAGS, and XML_SONAME, the name under which the library is opened.
AC_DEFUN([ORRERY_LIBXML2], [
PKG_CHECK_MODULES([XML], [libxml-2.0 >= 2.9])
XML_SONAME=
orrery_libs=$LIBS
LIBS="$XML_LIBS $LIBS"
dnl This function is there only if the library has its SAX1 interface.
AC_LINK_IFELSE([AC_LANG_CALL([], [xmlSAXUserParseMemory])],
    [XML_SONAME=`$OBJDUMP -p conftest$EXEEXT | sed -n '/NEEDED.*libxml2/s/.* //p'`])
LIBS=$orrery_libs
AS_IF([test -z "$XML_SONAME"], [AC_MSG_ERROR([a shared libxml2 with SAX1 is needed])])
AC_SUBST([XML_SONAME])
])
