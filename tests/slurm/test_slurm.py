"""Submits examples/slurm/clbench.sbatch to a real, private Slurm, with two nodes on this host."""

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
NODES = ("node1", "node2")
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
        "SlurmUser": user,
        "SlurmdUser": user,
        "AuthInfo": f"socket={folder}/munge.socket",
        "StateSaveLocation": folder / "state",
        "SlurmdSpoolDir": folder / "spool-%n",
        "SlurmctldPidFile": folder / "slurmctld.pid",
        "SlurmdPidFile": folder / "slurmd-%n.pid",
        "SlurmdParameters": "config_overrides",
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "MpiDefault": "none",
        "GresTypes": "gpu",
    }
    lines = [f"{key}={value}" for key, value in settings.items()]
    for node in NODES:
        place = f"NodeHostname={host} NodeAddr=127.0.0.1 Port={free_port()}"
        lines.append(f"NodeName={node} {place} CPUs={os.cpu_count()} Gres=gpu:2")
        (folder / f"spool-{node}").mkdir()
    lines.append(f"PartitionName=test Nodes={','.join(NODES)} Default=YES State=UP")
    (folder / "slurm.conf").write_text("".join(f"{line}\n" for line in lines))
    (folder / "gres.conf").write_text("Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "state").mkdir()


@pytest.fixture(scope="module")
def cluster(clbench):
    """The environment in which Slurm's commands reach the private cluster."""
    if not all(shutil.which(name, path=PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch")):
        pytest.skip("Slurm is not installed; `tools/install-deps slurm` installs it")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short enough for a socket's name
        configure(folder)
        environment = {**os.environ, "PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
        environment["CLBENCH"] = str(clbench)
        log = stack.enter_context((folder / "daemons.log").open("w"))

        def start(*command, until):
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)
            deadline = time.monotonic() + 60
            while not until():
                assert daemon.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
                time.sleep(0.2)

        def state_of(node):
            query = ["sinfo", "--noheader", "--format=%t", f"--nodes={node}"]
            return subprocess.run(query, env=environment, capture_output=True, text=True).stdout.strip()

        munge = {"socket": "munge.socket", "key-file": "munge.key", "pid-file": "pid", "seed-file": "seed"}
        munge_flags = [f"--{flag}={folder / name}" for flag, name in munge.items()]
        start("munged", "--foreground", "--force", *munge_flags, until=(folder / "munge.socket").exists)
        start("slurmctld", "-D", until=lambda: state_of(NODES[0]))
        for node in NODES:
            start("slurmd", "-D", "-N", node, until=lambda node=node: state_of(node) == "idle")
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
def stand_in(tmp_path, clbench):
    script = tmp_path / "clbench"
    script.write_text(GPU_STAND_IN)
    script.chmod(0o755)
    return {"CLBENCH": str(script), "REAL_CLBENCH": str(clbench)}


def test_nodes_without_gpus_record_their_cpus(cluster, tmp_path):
    status, log, labels = submit(cluster, tmp_path, "--nodes=2", "--gres=none")
    assert (status, labels) == (0, ["node1", "node2"]), log


def test_each_allocated_gpu_is_recorded_alone(cluster, tmp_path, stand_in):
    status, log, labels = submit(cluster, tmp_path, "--nodes=2", "--gpus-per-node=2", **stand_in)
    assert (status, labels) == (0, [f"{node} GPU {gpu}" for node in NODES for gpu in (0, 1)]), log
    assert set((tmp_path / "clbench.log").read_text().split()) == {"0", "1"}


def test_a_broken_card_fails_the_job_but_not_the_report(cluster, tmp_path, stand_in):
    status, log, labels = submit(
        cluster, tmp_path, "--nodelist=node1", "--gpus-per-node=2", BROKEN_GPU="0", **stand_in
    )
    assert (status, labels) == (2, ["node1 GPU 1"]), log
    assert "this card is broken" in log
