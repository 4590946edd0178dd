#!/bin/sh
# Headers rename a call for fortified or large-file builds. Each such twin needs a stand-in too.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

library=$ORRERY_PREFIX/lib/libmpi_abi.so.1
nm -D --defined-only --format=just-symbols "$library" >ours
nm -D --defined-only "$(ldd "$library" | awk '$1 ~ /^libc\.so/ { print $3 }')" |
    awk '$2 ~ /[TWi]/ && $3 ~ /@@GLIBC_[0-9]/ { sub(/@.*/, "", $3); print $1, $3 }' >theirs
[ "$(wc -l <theirs)" -gt 1000 ] || fail "the C library's symbols could not be read"

# missing_from LIST: a twin has the same stem as a function in LIST, or is a public name for it.
# No header uses __open64. The code that unlocks a spin lock also serves to make one.
missing_from() {
    awk 'function stem(name) {
             if (name ~ /^__(isoc[0-9]+_|.*(_chk|_2|64)$)/)
                 sub(/^__(isoc[0-9]+_)?/, "", name)
             gsub(/_chk$|_2$/, "", name)
             gsub(/_unlocked|_time64|64/, "", name)
             return name
         }
         NR == FNR { ours[$1]; stems[stem($1)]; next }
         { address[$2] = $1; if ($2 in ours) taken[$1] }
         END {
             for (name in address)
                 if (!(name in ours) && name != "__open64" && name != "pthread_spin_init" &&
                     (stem(name) in stems || (name !~ /^_/ && address[name] in taken)))
                     print name
         }' "$1" theirs | LC_ALL=C sort
}

missing_from ours >out
[ ! -s out ] || fail "these twins have no stand-in"

grep -vxE '__ppoll_chk|__openat_2|lockf64|gsignal' ours >fewer
missing_from fewer >out
prints __openat_2 __ppoll_chk gsignal lockf64
