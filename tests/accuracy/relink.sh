#!/bin/sh
# smpicc -relinkable, -shuffle and -relink.
# shellcheck source=tests/accuracy/common.sh
. "$(dirname "$0")/common.sh"

mkdir 'my build'
cd 'my build'
for part in a b c d; do
    echo "int part_$part(void) { return '$part'; }" >$part.c
done
cat >main.c <<END
#include <stdio.h>
int part_a(void), part_b(void), part_c(void), part_d(void);
int main(void) { printf("%c%c%c%c %s\n", part_a(), part_b(), part_c(), part_d(), WORD); }
END
# A build gives its flags to every step.
smpicc -relinkable -Werror -c a.c b.c c.c d.c
ar rc libd.a d.o
smpicc -relinkable -DWORD='"a b"' -o ../app main.c a.o b.o c.o -L. -ld
cd ..

order_in() {
    nm -n "$1" | sed -n 's/.* T part_//p' | tr -d '\n'
    echo
}

[ "$(order_in app)" = abcd ] || fail "-relinkable alone changed the order"
for seed in 1 2 3 4; do
    gives 0 smpicc -relink=app -shuffle=$seed -o app$seed
    order_in app$seed
done >orders
[ "$(sort -u orders | wc -l)" -gt 1 ] || fail "the order never changed"
! grep -v 'd$' orders || fail "a library moved"
gives 0 smpirun -np 1 ./app4
prints 'abcd a b'
gives 0 smpicc -relink=app4 -shuffle=1 -o again
nm -n app1 >first
nm -n again | cmp - first || fail "one seed gave two layouts"

refuses 'not a program that was linked with -relinkable' smpicc -relink="$ORRERY_PREFIX/bin/smpicc" -o x
refuses 'nothing else' smpicc -relink=app
refuses 'whole number' smpicc -relink=app -shuffle=x -o x
touch 'my build/b.o'
refuses 'b.o has changed' smpicc -relink=app -o x
rm 'my build/a.o'
refuses 'cannot link app again: a.o' smpicc -relink=app -o x
