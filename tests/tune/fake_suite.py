"""Stands in for a clbench program on a GPU, with the tunable k.cl:X, whose default is 1.

suite.json gives each row's behaviour for each value: a time in microseconds, or one of the words below. In a
list, the first holds for the search, and the second for the awkward shape and the third for fresh processes.
"""

import json
import os
import re
import signal
import sys
from pathlib import Path

SUITE = json.loads(Path("suite.json").read_text())
FLAGS = dict(flag.partition("=")[::2] for flag in sys.argv[1:])
CONTEXT = {"clbench_format": "1", "device": "Card", "model": "Card", "device_type": "gpu"} | SUITE["context"]
NAMES = [name for name in SUITE["rows"] if re.search(FLAGS.get("--benchmark_filter", ""), name)]


def facts(name):
    family, kind, size = name.split("/")
    return {"name": name, "family": family, "variant": "v", "axes": {"type": kind, "n": int(size)}}


def result(name, values, stage):
    behaviour = SUITE["rows"][name][str(values.get("k.cl", {}).get("X", 1))]
    behaviour = behaviour[stage] if isinstance(behaviour, list) else behaviour
    if behaviour == "crash" or str(behaviour).startswith("SIG"):
        os.kill(os.getpid(), getattr(signal, behaviour, signal.SIGSEGV))
    if behaviour == "hang":
        signal.pause()
    if behaviour == "interrupt":
        os.kill(os.getppid(), signal.SIGTERM)
        signal.pause()
    if behaviour == "wrong":
        return facts(name) | {"error_occurred": True, "error_message": "out[3] is wrong", "real_time": 0}
    if behaviour == "refuse":
        return facts(name) | {"skipped": True, "skip_message": "cannot run with X: X must be even"}
    times = {"real_time": behaviour * 1e3, "quantiles_ns": [behaviour * 1e3] * 5, "noise_percent": 0.1}
    return facts(name) | times | {"time_unit": "ns", "iterations": 50, "verified": True}


def answer(job):
    name = job["name"]
    if job["do"] == "describe":
        choices = list(map(int, SUITE["rows"][name]))
        tunable = {"file": "k.cl", "name": "X", "choices": choices, "value": 1, "given": False}
        sources = {"k.cl": CONTEXT.get("source_hash", "0")}
        return facts(name) | {"tunables": [tunable], "sources": sources, "checks": [name], "memory_share": 0}
    return facts(name) if job["do"] == "build" else result(name, job["values"], int(job["do"] == "check"))


def serve(descriptor):
    os.write(descriptor, json.dumps({"context": CONTEXT, "memory": 1 << 40, "names": NAMES}).encode() + b"\n")
    for line in os.fdopen(descriptor):
        with Path("jobs.log").open("a") as log:
            log.write(line)
        os.write(descriptor, json.dumps(answer(json.loads(line))).encode() + b"\n")


if "--help" in FLAGS:
    print("--describe --no-ceilings --turns --serve")
elif "--serve" in FLAGS:
    serve(int(FLAGS["--serve"]))
elif "--describe" in FLAGS:
    print(json.dumps({"context": CONTEXT, "cases": list(map(facts, NAMES))}))
else:
    models = json.loads(Path(FLAGS["--params"]).read_text())["models"] if "--params" in FLAGS else {}
    tuned = models.get(CONTEXT["model"], {})
    rows = [result(name, tuned.get(name, {}).get("values", {}), 2) for name in NAMES]
    Path(FLAGS["--benchmark_out"]).write_text(json.dumps({"context": CONTEXT, "benchmarks": rows}))
