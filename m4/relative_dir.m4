# ORRERY_RELATIVE_DIR(VARIABLE, FROM, TO)
# Substitutes the path from one installation folder to another, so that the tree can be moved.
AC_DEFUN([ORRERY_RELATIVE_DIR], [
$1=$(
    test "$prefix" = NONE && prefix=$ac_default_prefix
    test "$exec_prefix" = NONE && exec_prefix=$prefix
    from="$2" to="$3"
    for pass in 1 2 3; do
        eval "from=\"$from\" to=\"$to\""
    done
    realpath --canonicalize-missing --no-symlinks --relative-to="$from" "$to"
) || AC_MSG_ERROR([realpath, from GNU coreutils, is needed])
AC_SUBST([$1])
])
