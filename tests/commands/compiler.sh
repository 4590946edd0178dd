#!/bin/sh
# smpicc, and the flags that pkg-config gives.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"

lacks() {
    ! grep -Eq -- "$1" out || fail "standard output has: $1"
}

gives 0 smpicc -show
shows '-I.*/orrery/smpi .*-fstack-clash-protection .*-rpath.* -lorrery'
for flag in -c -E -S -M -MM -compile-info; do
    gives 0 smpicc -show $flag a.c
    shows ' a\.c$'
    lacks -lorrery
done
gives 0 smpicc -show -MD -Xlinker -E a.c
shows -lorrery
gives 0 smpicc --showme:compile
lacks -lorrery
gives 0 smpicc -showme:libs
prints orrery
gives 0 smpicc -version
shows 'Orrery version [0-9]'
gives 0 smpicc -v
gives 0 env SMPI_CC=smpicc smpicc -v
refuses '-static is not supported' smpicc -static a.c

# Arguments reach the compiler as typed, and a shell reads -show back as the same words.
cat >recorder <<'END'
#!/bin/sh
printf '[%s]\n' "$@"
END
chmod +x recorder
export SMPI_CC='./recorder first'
# shellcheck disable=SC2016 # it must not be expanded
set -- -c '-DTEXT="a $b `c` \d"' "it's.c" ''
gives 0 smpicc "$@"
[ "$(head -n 1 out)" = '[first]' ] || fail 'SMPI_CC is not split'
eval "$(smpicc -show "$@")" | diff - out || fail '-show differs from what is run'
printf '[%s]\n' "$@" >typed
tail -n $# out | diff typed - || fail 'the arguments differ'
unset SMPI_CC

echo 'int MPI_No_such_call(void); int main(void) { return MPI_No_such_call(); }' >missing.c
gives 1 smpicc missing.c
says MPI_No_such_call

echo 'int puts(const char *); int main(void) { return puts("rank") < 0; }' >no_mpi.c
# shellcheck disable=SC2086 # a list of flags
smpicc $sanitizers -Wl,--as-needed -o no_mpi no_mpi.c
gives 0 smpirun -np 2 ./no_mpi
prints rank rank

# shellcheck disable=SC2046 # a list of flags
plain_cc -o by_pkg_config "$here/report.c" \
    $(PKG_CONFIG_PATH="$libraries/pkgconfig" pkg-config --cflags --libs orrery)
gives 0 smpirun -np 2 ./by_pkg_config
prints 'size 2'
