#!/bin/sh
# What orrery sweep --slurm asks, and what it makes of the answers. Scripts stand in for Slurm.
# shellcheck source=tests/sweep/common.sh
. "$(dirname "$0")/common.sh"
unset SBATCH_CLUSTERS SLURM_CLUSTERS

mkdir slurm
cat >slurm/sbatch <<'END'
#!/bin/sh
echo "$*" >>submitted
echo 'Submitted batch job 7 on cluster far'
END
cat >slurm/scontrol <<'END'
#!/bin/sh
[ "$1" = --clusters=far ] && printf 'Configuration\nMaxArraySize = 2\n'
END
# The job is on the cluster "far". The file `answers` has a line for each question to come.
cat >slurm/squeue <<'END'
#!/bin/sh
answer=$(head -n 1 answers)
sed -i 1d answers
case $answer in
fail) exit 1 ;;
partial) echo 'slurm_load_jobs error: Unable to contact slurm controller' ;;
queued) case "$SQUEUE_STATES: $* " in :*' --clusters=far '*) echo 'array 7' ;; esac ;;
esac
END
chmod +x slurm/*
PATH=$PWD/slurm:$PATH

# sweep STATUS 'ANSWER...' OPTION...
sweep() {
    ending=$1
    echo "$2" | tr ' ' '\n' >answers
    shift 2
    gives "$ending" orrery sweep -o study --slurm "$@" --np 1..4 -- smpirun $exact ./job '{run}' 64
}

submitted_once() {
    [ "$(wc -l <submitted)" = 1 ] || fail "sbatch ran $(wc -l <submitted) times"
}

for options in --sbatch=--clusters=far --sbatch=-Mfar '--sbatch=-M --sbatch=far' \
    '--sbatch=--cluster --sbatch=far'; do
    rm -rf study submitted
    # shellcheck disable=SC2086 # a list of options
    sweep 0 none --no-wait $options
    says 'in an array of 2'
    sweep 0 queued --no-wait
    says 'job 7 of this sweep is still in the queue'
    submitted_once
done

sweep 0 queued --no-wait --sbatch=--clusters=near
(export SQUEUE_STATES=R && sweep 0 queued --no-wait)
sweep 0 'fail partial queued' --no-wait
submitted_once

sweep 3 'queued queued fail queued none'
says "'scancel --clusters=far 7' ends it"
[ ! -s answers ] || fail 'the wait ended early'

# A folder may have no note of where its job is.
rm study/slurm/whereabouts.json
sweep 0 queued --no-wait --sbatch=--clusters=far
submitted_once

rm -r study submitted
(export SBATCH_CLUSTERS=far && sweep 0 none --no-wait)
sweep 0 queued --no-wait
submitted_once
