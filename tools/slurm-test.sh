#!/bin/sh
# Start a one-node SLURM on loopback, run `pytest -m slurm` with any further arguments, and remove it again.
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
set -eu
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin
# The default path, because Snakemake's job-step plugin drops SLURM_CONF.
config=/etc/slurm/slurm.conf

refuse() {
    echo "slurm-test: $1" >&2
    exit 2
}

for own in "${SLURM_CONF:-}" "$config" /etc/slurm-llnl/slurm.conf /usr/local/etc/slurm.conf /run/slurm/conf; do
    if [ -e "$own" ] || [ -L "$own" ]; then
        refuse "this machine has a SLURM configuration of its own ($own). Use a spare machine or a container."
    fi
done
[ -z "${SLURM_CONF_SERVER:-}" ] || refuse "this machine gets a SLURM configuration from $SLURM_CONF_SERVER."
for program in slurmctld slurmd sbatch munged; do
    command -v $program >/dev/null || refuse "$program is missing: apt-get install slurmctld slurmd slurm-client munge"
done
[ "$(id -u)" = 0 ] || refuse "starting SLURM needs root."

state=$(mktemp -d /tmp/genesieve-slurm.XXXXXX)
daemons=
clean_up() {
    status=$?
    set +e
    trap '' INT TERM HUP
    if [ -n "$daemons" ]; then
        [ $status = 0 ] || tail -n 5 "$state"/*.log >&2
        # A job would outlive the daemons.
        timeout 10 scancel --partition test 2>/dev/null
        timeout 20 sh -c 'while squeue -h | grep -q .; do sleep 1; done' 2>/dev/null
        for pid in $daemons; do
            kill "$pid" 2>/dev/null
            wait "$pid"
        done
    fi
    if grep -qs "$state" "$config"; then rm "$config"; fi
    rm -rf "$state"
    exit $status
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

# In a session of its own, so that Ctrl-C leaves it running until the jobs are cancelled.
start() {
    setsid "$@" >"$state/$1.log" 2>&1 &
    daemons="$! $daemons"
}

chmod 755 "$state"
mkdir "$state/controller" "$state/node"
host=$(hostname -s)
set -C
cat >"$config" <<CONFIG
ClusterName=genesieve
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
# With no accounting, a finished job's state is read from the queue.
MinJobAge=600
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONFIG

# A key and a socket of its own, so that a munge service on this machine is left alone.
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
start munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed"
timeout 20 sh -c "until [ -S $state/munge.socket ]; do sleep 0.2; done" || refuse "munged did not start."
start slurmctld -D
start slurmd -D -N "$host"
timeout 60 sh -c 'until sinfo -h -o %T 2>/dev/null | grep -qx idle; do sleep 1; done' || refuse "SLURM did not start."

GENESIEVE_TEST_SLURM=1 ${PYTEST:-.venv/bin/pytest} -m slurm "$@"
