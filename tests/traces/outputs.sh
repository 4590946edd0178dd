#!/bin/sh
# No output replaces an input, and no job leaves a draft or the files of an older trace.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
build endings

printf '0 1\n' >profile
printf 'a\n' >hosts
printf 'a remark\n' >remark
printf '1 2 3\n' >data
printf '#!/bin/sh\nexec ./endings well\n' >script
chmod +x script
echo '<platform><zone id="z" routing="Full">
<host id="a" speed="1Gf" core="4" speed_file="profile"/></zone></platform>' >site.xml
job='-np 2 -platform site.xml -hostfile hosts'
inputs='site.xml profile hosts remark data endings script'
# shellcheck disable=SC2086 # a list of files
cksum $inputs >before

# spares ROLE OPTION...
spares() {
    role=$1
    shift
    # shellcheck disable=SC2086 # a list of options
    refuses "would replace $role" smpirun $job -trace-comment-file remark "$@" ./endings well ./data
}

spares 'the platform' -trace -trace-file site.xml
spares 'the platform' -trace-ti -trace-file "$PWD/../${PWD##*/}/site.xml"
spares 'the profile' -trace-format perfetto -trace-file profile
spares 'the hostfile' -trace-ti -trace-file hosts
spares 'the comment file' -trace -trace-file remark
spares 'the program' -trace -trace-file endings
spares "the program's argument" -trace -trace-file data
ln -s site.xml linked.json
spares 'the platform' -report linked.json
ln hosts side.row
spares 'the hostfile' -trace-format paraver -trace-file side
spares 'the report' -report both.json -trace -trace-file ./both.json
ln -s both.json dangling
spares 'the report' -report both.json -trace -trace-file dangling
refuses 'would replace the program' smpirun -trace -trace-file script ./script
# shellcheck disable=SC2094 # that is the slip
refuses 'would replace the standard input' smpirun -trace -trace-file data ./endings well <data

refuses 'would replace the profile' orrery platform draw site.xml -o profile
gives 1 orrery measure -n 2 -o profile -- smpirun -platform site.xml ./endings well
says 'would replace the profile'
refuses 'would replace' orrery compare -o same --plot ./same a.json b.json
# shellcheck disable=SC2086
cksum $inputs | cmp - before || fail 'an input has changed'

mkdir traces
gives 0 smpirun -np 3 -trace-ti -trace-file traces/t ./endings well
gives 0 smpirun -np 2 -trace-ti -trace-file traces/t ./endings well
holds_only t t_files t_files/rank-1.txt t_files/rank-2.txt
refuses 'would replace the replayed trace' smpirun -replay traces/t -trace-ti -trace-file traces/t
refuses 'would replace the replayed trace' smpirun -replay traces/t -trace -trace-file "$(tail -n 1 traces/t)"

# A trace that was renamed keeps its files, and a failed job leaves the older trace whole.
mv traces/t traces/kept
gives 0 smpirun -np 1 -trace-ti -trace-file traces/t ./endings well
gives 1 smpirun -np 2 -trace-ti -trace-file traces/t ./endings abort
gives 0 smpirun -replay traces/kept
gives 0 smpirun -replay traces/t
rm -r traces/*

for format in ti paje paraver perfetto; do
    failures_leave_nothing $format
done
(ulimit -f 8 && gives 1 smpirun -np 2 -report traces/r.html ./endings well)
holds_only
(ulimit -f 1 && gives 1 orrery platform draw fat-tree -o traces/drawing.svg)
says 'File too large'
holds_only

gives 0 smpirun -np 2 -trace-file traces/unasked ./endings well
says 'warning: no trace is written to traces/unasked without -trace'
holds_only
