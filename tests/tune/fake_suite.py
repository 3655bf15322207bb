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


def answer(verb, name, values):
    if verb == "describe":
        choices = list(map(int, SUITE["rows"][name]))
        tunable = {"file": "k.cl", "name": "X", "choices": choices, "value": 1, "given": False}
        sources = {"k.cl": CONTEXT.get("source_hash", "0")}
        return facts(name) | {"tunables": [tunable], "sources": sources, "checks": [name], "memory_share": 0}
    if values is None:
        models = json.loads(Path(FLAGS["--params"]).read_text())["models"] if "--params" in FLAGS else {}
        return result(name, models.get(CONTEXT["model"], {}).get(name, {}).get("values", {}), 2)
    with Path("jobs.log").open("a") as log:
        print(json.dumps({"do": verb, "name": name, "values": values}), file=log)
    return facts(name) if verb == "build" else result(name, values, int(verb == "check"))


def send(event, **keys):
    os.write(CHANNEL, json.dumps({"event": event, **keys}).encode() + b"\n")


CHANNEL = int(os.environ["CLBENCH_WORKER"].split(":")[0])
send("hello", protocol=1, devices=[])
send("ready", context=CONTEXT, memory=1 << 40, cases=NAMES)
for request in map(json.loads, os.fdopen(CHANNEL)):
    for case in request["cases"]:
        send("row", row=answer(request["do"], case, request.get("values")))
    send("done")
