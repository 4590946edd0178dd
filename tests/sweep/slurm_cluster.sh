# shellcheck shell=sh disable=SC2154 # common.sh comes first
# Starts a Slurm of one node, as this user, in the scratch folder and on loopback. It ends with the test.

cluster=$scratch/cluster
mkdir -p "$cluster/state" "$cluster/spool"
daemons=

# It goes on whatever fails, so that no daemon outlives the test.
stop_cluster() {
    set +e
    rm -f "$scratch"/hold.*
    if [ -e "$cluster/is-up" ]; then
        scancel --user="$(id -un)"
        (await queue_is_empty)
    fi
    for daemon in $daemons; do
        kill "$daemon"
        wait "$daemon"
    done
    rm -rf "$scratch"
}
trap stop_cluster EXIT
trap 'exit 1' HUP INT TERM

queue_is_empty() {
    queued=$(squeue --noheader) && [ -z "$queued" ]
}

node_is_idle() {
    for daemon in $daemons; do
        kill -0 "$daemon" || { tail "$cluster"/*.log && fail "a daemon of Slurm has ended"; }
    done
    [ "$(sinfo --noheader --format=%t 2>err)" = idle ]
}

# Slurm's own variables would send the commands to another cluster, or change what they do.
for variable in $(env | sed -n 's/^\(\(SLURM\|SBATCH\|SQUEUE\|SINFO\|SCANCEL\)_[A-Z_]*\)=.*/\1/p'); do
    unset "$variable"
done
export SLURM_CONF="$cluster/slurm.conf"

ports=$(
    python3 - <<'END'
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in sockets))
END
)

cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${ports% *}
SlurmdPort=${ports#* }
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=usual Nodes=localhost Default=YES
PartitionName=other Nodes=localhost
END

(umask 077 && head -c 128 /dev/urandom >"$cluster/munge.key")
munged --foreground --force --socket="$cluster/munge.socket" --key-file="$cluster/munge.key" \
    --pid-file="$cluster/munge.pid" --seed-file="$cluster/munge.seed" >"$cluster/munged.log" 2>&1 &
daemons=$!
await test -S "$cluster/munge.socket"

# shellcheck disable=SC2046 # a list of words
$(smpicc -showme:command) -shared -fPIC -o "$cluster/localhost.so" "$here/localhost.c"
LD_PRELOAD=$cluster/localhost.so slurmctld -D >"$cluster/slurmctld.log" 2>&1 &
daemons="$! $daemons"
await grep -q 'Running as primary' "$cluster/slurmctld.log"
LD_PRELOAD=$cluster/localhost.so slurmd -D >"$cluster/slurmd.log" 2>&1 &
daemons="$! $daemons"
await node_is_idle
touch "$cluster/is-up"

for port in $ports; do
    awk -v port="$(printf ':%04X$' "$port")" '$4 == "0A" && $2 ~ port { print substr($2, 1, 8) }' \
        /proc/net/tcp >out
    grep -Eqx '0100007F|7F000001' out || fail "Slurm does not listen on loopback alone"
done
