"""A real SLURM of one node, on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from cluster.runs import wait_until

# Jobs do not inherit SLURM_CONF, so no other place will do.
CONF = Path("/etc/slurm/slurm.conf")
# What a node of a cluster without config files has instead.
FETCHED_CONF = Path("/run/slurm/conf")

SETTINGS = """\
# Written by embedscope's tests, which delete it when they end.
ClusterName=embedscope-test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
PriorityType=priority/multifactor
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MessageTimeout=60
MinJobAge=3600
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=64000
PartitionName=cpu Nodes=ALL
PartitionName=gpu Nodes=ALL
"""


def ask(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=300).stdout.strip()


def queued():
    return ask("squeue", "--noheader", "--format=%i").split()


def cancel_all():
    if jobs := queued():
        ask("scancel", *jobs)
        wait_until(lambda: not queued(), "cancelled jobs to end")


def _free_ports():
    with socket.socket() as first, socket.socket() as second:
        for own in (first, second):
            own.bind(("127.0.0.1", 0))
        return [own.getsockname()[1] for own in (first, second)]


@contextlib.contextmanager
def claimed(conf, text):
    """Write a config where there is none, and take it away again."""
    if conf.exists() or conf.is_symlink() or FETCHED_CONF.exists() or "SLURM_CONF" in os.environ:
        raise FileExistsError(f"this machine has a SLURM config; the test will not replace {conf}")
    with conf.open("x") as file:
        file.write(text)
    try:
        yield
    finally:
        conf.unlink()


@contextlib.contextmanager
def _daemon(folder, ready, *command):
    log = folder / f"{command[0]}.log"
    with log.open("w") as output:
        # In its own session, it outlives Ctrl-C for long enough to cancel the jobs.
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
    try:
        wait_until(lambda: process.poll() is not None or ready(), command[0])
        assert process.poll() is None, f"{command[0]} stopped"
        yield
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        print(log.read_text()[-2000:])


@contextlib.contextmanager
def slurm():
    if os.geteuid() or not all(map(shutil.which, ["munged", "slurmctld", "slurmd"])):
        raise OSError("the SLURM tests need root, and the packages slurm-wlm and munge")
    host = socket.gethostname().partition(".")[0]
    # A socket's path must be short, and those of pytest are not.
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "spool").mkdir()
        (folder / "munge.key-file").touch(0o600)
        (folder / "munge.key-file").write_bytes(os.urandom(128))
        files = ["socket", "key-file", "pid-file", "seed-file"]
        munged = ["munged", "--foreground", *(f"--{key}={folder}/munge.{key}" for key in files)]
        with (
            claimed(CONF, SETTINGS.format(host=host, ports=_free_ports(), folder=folder)),
            _daemon(folder, (folder / "munge.socket").exists, *munged),
            _daemon(folder, lambda: "UP" in ask("scontrol", "ping"), "slurmctld", "-D"),
            _daemon(folder, lambda: ask("sinfo", "-h", "-o%t") == "idle", "slurmd", "-D"),
        ):
            try:
                yield
            finally:
                cancel_all()
