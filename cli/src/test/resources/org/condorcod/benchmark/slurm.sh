#!/bin/bash
# Runs Slurm with one node in the current folder. For each number on its input, it prints the
# nanoseconds of that many runs of "srun true". It needs network, mount and host name namespaces of its own.
set -eu
ip link set lo up
# Slurm resolves no name on a machine that has only a loopback address.
ip address add 192.0.2.1/32 dev lo
hostname localhost
mount -t tmpfs tmpfs /sys/fs/cgroup
mount -t tmpfs tmpfs /run
mkdir -m 755 /run/munge /run/slurm
(umask 077; head -c 64 /dev/urandom >/run/munge/key)
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
export SLURM_CONF=$PWD/slurm.conf
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<END
ClusterName=benchmark
SlurmctldHost=localhost
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
StateSaveLocation=/run/slurm
SlurmdSpoolDir=/run/slurm
MailProg=/bin/true
NodeName=localhost CPUs=$(nproc)
PartitionName=all Nodes=localhost Default=YES
END
slurmctld
slurmd
while read -r runs; do
  for _ in $(seq "$runs"); do
    start=${EPOCHREALTIME/./}
    srun --quiet true </dev/null
    printf '%d ' $(((${EPOCHREALTIME/./} - start) * 1000))
  done
  echo
done
