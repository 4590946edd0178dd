dnl ORRERY_LIBELF: sets ELF_CFLAGS and ELF_LIBS, and SMPIRUN_ELF_LIBS, which is the static library
dnl where there is one: loading the shared one and its zlib adds a twelfth to a short job.
AC_DEFUN([ORRERY_LIBELF], [
PKG_CHECK_MODULES([ELF], [libelf])
SMPIRUN_ELF_LIBS=$ELF_LIBS
orrery_libs=$LIBS
LIBS="-l:libelf.a $LIBS"
AC_LINK_IFELSE([AC_LANG_CALL([], [elf_begin])], [SMPIRUN_ELF_LIBS=-l:libelf.a])
LIBS=$orrery_libs
AC_SUBST([SMPIRUN_ELF_LIBS])
])
