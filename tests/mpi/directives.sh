# shellcheck shell=sh disable=SC2154 # the callers set $here and $source
# Reads the comments of the self-checking MPI program $source. Their lines say how it is run:
#   Ranks: 1 4 7          a run with each number of ranks
#   Options: --cfg=a:b    a run with these smpirun options, for each such line;
#     --cfg=c:d           it goes on in the lines that start with an option
#   Platform: disks.xml   a platform of this folder (cluster.xml without this line)
#   Not portable: WHY     without this line, under_mpich.sh runs it under MPICH too

directive() {
    sed -z 's/\n \*  *--/ --/g' "$source" | sed -n "s|^[/ ]\\* $1: *||p" | sed 's| *\*/$||'
}

# compile COMPILER FLAG...
compile() {
    "$@" -g -Wall -Wextra -Werror -D_GNU_SOURCE "$source" -lm
}

# simulate RANKS OPTIONS: runs ./program.
simulate() {
    platform=$(directive Platform)
    # shellcheck disable=SC2086 # a list of options
    timeout 300 "$ORRERY_PREFIX/bin/smpirun" -np "$1" -platform "$here/${platform:-cluster.xml}" \
        $2 ./program </dev/null
}
