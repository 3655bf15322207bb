"""Submits examples/slurm/clbench.sbatch to a real, private one-node Slurm.

It starts daemons, so pytest collects it only by name. After tools/run:

    apt-get install --no-install-recommends slurmctld slurmd slurm-client munge
    /usr/bin/python3 -m pytest tests/slurm/one_node.py
"""

import getpass
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATH = f"{os.environ['PATH']}:/usr/sbin"
QUICK = ["--runs=1", "--filter=Transpose/naive/float", "--size=64", "--iterations=3"]

# Slurm hands out two GPUs that do not exist. This runs the CPU in their place, and notes which was asked for.
GPU_STAND_IN = """#!/bin/bash
echo "$CUDA_VISIBLE_DEVICES" >> "$0.log"
[[ $CUDA_VISIBLE_DEVICES == "${BROKEN_GPU:-}" ]] && { echo "this card is broken" >&2; exit 2; }
exec "$REAL_CLBENCH" "${@/#--device=gpu/--device=cpu}"
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def configure(folder):
    host, user = socket.gethostname().partition(".")[0], getpass.getuser()
    settings = {
        "ClusterName": "clbench",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmctldPort": free_port(),
        "SlurmdPort": free_port(),
        "SlurmUser": user,
        "SlurmdUser": user,
        "AuthInfo": f"socket={folder}/munge.socket",
        "StateSaveLocation": folder / "state",
        "SlurmdSpoolDir": folder / "spool",
        "SlurmctldPidFile": folder / "slurmctld.pid",
        "SlurmdPidFile": folder / "slurmd.pid",
        "SlurmdParameters": "config_overrides",
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "MpiDefault": "none",
        "GresTypes": "gpu",
        "NodeName": f"node1 NodeHostname={host} NodeAddr=127.0.0.1 CPUs={os.cpu_count()} Gres=gpu:2",
        "PartitionName": "test Nodes=node1 Default=YES State=UP",
    }
    (folder / "slurm.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    (folder / "gres.conf").write_text("Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "state").mkdir()
    (folder / "spool").mkdir()


@pytest.fixture(scope="module")
def cluster():
    """The environment in which Slurm's commands reach the private cluster."""
    missing = [
        name for name in ("munged", "slurmctld", "slurmd", "sbatch") if not shutil.which(name, path=PATH)
    ]
    assert not missing, f"not installed: {missing}\n{__doc__}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short enough for a socket's name
        configure(folder)
        environment = {**os.environ, "PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
        log = stack.enter_context((folder / "daemons.log").open("w"))

        def start(*command, until):
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)
            deadline = time.monotonic() + 60
            while not until():
                assert daemon.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
                time.sleep(0.2)

        def node_state():
            return subprocess.run(["sinfo", "-ho%t"], env=environment, capture_output=True, text=True).stdout

        munge = {"socket": "munge.socket", "key-file": "munge.key", "pid-file": "pid", "seed-file": "seed"}
        munge_flags = [f"--{flag}={folder / name}" for flag, name in munge.items()]
        start("munged", "--foreground", "--force", *munge_flags, until=(folder / "munge.socket").exists)
        start("slurmctld", "-D", until=node_state)
        start("slurmd", "-D", "-N", "node1", until=lambda: node_state().strip() == "idle")
        yield environment


def submit(environment, folder, *options, **variables):
    """The job's exit status, its log, and the label of each result."""
    results, log = folder / "my results", folder / "job.log"
    job = subprocess.run(
        ["sbatch", "--wait", f"--output={log}", *options, "examples/slurm/clbench.sbatch", *QUICK],
        cwd=ROOT,
        env={**environment, **variables, "CLBENCH_RESULTS": str(results)},
        timeout=300,
    )
    labels = sorted(json.loads(file.read_text())["context"]["label"] for file in results.rglob("*.json"))
    assert labels, log.read_text()
    report = (results / "report.html").read_text()
    assert all(label in report for label in labels)
    return job.returncode, log.read_text(), labels


@pytest.fixture
def stand_in(tmp_path):
    script = tmp_path / "clbench"
    script.write_text(GPU_STAND_IN)
    script.chmod(0o755)
    return {"CLBENCH": str(script), "REAL_CLBENCH": str(ROOT / "clbench")}


def test_a_node_without_gpus_records_its_cpu(cluster, tmp_path):
    status, log, labels = submit(cluster, tmp_path, "--gres=none")
    assert (status, labels) == (0, ["node1"]), log


def test_each_allocated_gpu_is_recorded_alone(cluster, tmp_path, stand_in):
    status, log, labels = submit(cluster, tmp_path, "--gpus-per-node=2", **stand_in)
    assert (status, labels) == (0, ["node1 GPU 0", "node1 GPU 1"]), log
    assert set((tmp_path / "clbench.log").read_text().split()) == {"0", "1"}


def test_a_broken_card_fails_the_job_but_not_the_report(cluster, tmp_path, stand_in):
    status, log, labels = submit(cluster, tmp_path, "--gpus-per-node=2", BROKEN_GPU="0", **stand_in)
    assert (status, labels) == (2, ["node1 GPU 1"]), log
    assert "this card is broken" in log
