"""Stands in for clbench, with times and faults that a test chooses.

Usage: fake_clbench.py PLAN.json [clbench's flags]. The plan maps "benchmarks" to microseconds, to a list of
them to cycle through, or to a fault. It may also give "context", "devices", a "banner" to print, and "facts",
more keys for each benchmark's row. "measured" holds such keys that only a run shows, and "checks" maps the
awkward shapes to their faults. With "ordinary", it knows nothing of the worker protocol. With "exclusive",
its device admits one process at a time.
"""

import fcntl
import json
import os
import re
import signal
import socket
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

plan = json.loads(Path(sys.argv[1]).read_text())
flags = dict(argument.partition("=")[::2] for argument in sys.argv[2:])
devices = plan.get("devices", [{"index": "0:0", "name": "Fake GPU", "type": "gpu", "device_id": "card1"}])
facts = plan.get("facts", {})
channel, request = None, {"company": False}
if not plan.get("ordinary"):
    with suppress(KeyError, OSError):
        channel = socket.socket(fileno=int(os.environ["CLBENCH_WORKER"].split(":")[0])).makefile("rw")


def send(event, **keys):
    if channel:
        print(json.dumps({"event": event, **keys}), file=channel, flush=True)


def refuse(message):
    print(f"clbench: {message}", file=sys.stderr)
    sys.exit(2)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def log_call(names, turns):
    """Returns how many timings of this plan came before."""
    with Path(plan["log"]).open("a+") as log:
        log.seek(0)
        earlier = sum(json.loads(line)["plan"] == sys.argv[1] for line in log)
        call = {"plan": sys.argv[1], "names": names, "flags": flags, "turns": turns, "pid": os.getpid()}
        print(json.dumps(call), file=log)
    return earlier


def take_turn(**turn):
    """Sleeps until its turn, and logs what it was told."""
    send("turn", **turn)
    reply = json.loads(channel.readline())["do"]
    with Path(plan["log"] + ".turns").open("a") as log:
        print(Path(sys.argv[1]).stem, turn.get("case", "-"), reply, file=log)
    return reply == "run"


def use_device(alone):
    """In company, logs when each stretch of its work on the device begins and ends."""
    if request["company"]:
        send("turn", alone=alone)
        channel.readline()
        began = time.monotonic()
        time.sleep(plan.get("seconds_a_stretch", 0))
        with Path(plan["log"] + ".stretches").open("a") as log:
            print(json.dumps([request["do"], alone, began, time.monotonic()]), file=log)


def measure(name, behaviour, index, turns):
    use_device(alone=False)
    if turns:
        take_turn(case=name)
    send("start", **{} if plan.get("silent") else {"case": name})
    if behaviour == "skip":
        return {"name": name, "skipped": True, "skip_message": "no fp16"}
    use_device(alone=True)
    runs = 0
    while turns and take_turn(wanted=runs < plan.get("runs", 2)):
        runs += 1
        time.sleep(plan.get("seconds_a_run", 0))
        if isinstance(behaviour, str):
            break  # faults come in the middle of a row
    if behaviour == "crash":
        die()
    while behaviour == "hang" or (behaviour == "wait" and not Path(plan["log"] + ".go").exists()):
        time.sleep(0.02)
    row = {"name": name, "run_name": name, "family_index": index, "run_type": "iteration", "time_unit": "us"}
    row |= facts.get(name, {}) | plan.get("measured", {}).get(name, {})
    if behaviour in ("wrong", "fault"):
        return row | {"real_time": 0, "error_occurred": True, "error_message": plan.get("message", behaviour)}
    microseconds = 100 if behaviour in ("wait", "teardown") else behaviour
    return row | {"real_time": microseconds, "GB/s": 1000 / microseconds, "noise_percent": 0.1}


def time_rows(names, turns=False):
    earlier = log_call(names, turns)
    if plan.get("ceiling_crashes") and "--no-ceilings" not in flags:
        send("start", case="Peak/copy")
        die()
    shuffled = flags.get("--benchmark_enable_random_interleaving", "false") != "false"
    for index, name in enumerate(reversed(names) if shuffled else names):
        behaviour = plan["benchmarks"][name]
        if isinstance(behaviour, list):
            behaviour = behaviour[earlier % len(behaviour)]
        yield measure(name, behaviour, index, turns)
        if behaviour == "teardown":
            die()
        if behaviour == "fault":
            sys.exit(1)


def describe(names):
    if plan.get("dies_describing"):
        die()
    for name in names:
        yield {"name": name, "skipped": plan["benchmarks"][name] == "skip"} | facts.get(name, {})


def check(names):
    for name in names:
        use_device(alone=False)
        send("start", case=name)
        if (fault := plan["checks"][name]) == "crash":
            die()
        yield {"name": name, "real_time": 0, "error_occurred": bool(fault), "error_message": fault} | kind(
            name
        )


def kind(name):
    return {"role": "kernel"} | dict(zip(("family", "variant"), name.split("/"), strict=False))


if "banner" in plan:
    print(plan["banner"].format(os.getpid()))
if "--bogus" in flags:
    refuse("unknown flag --bogus")
send("hello", protocol=plan.get("protocol", 1), devices=devices)
matching = [d for d in devices if flags.get("--device", d["index"]) in (d["index"], d["type"])]
if not matching or matching[0].get("broken"):
    refuse(f"no device matches {flags.get('--device')}")
if plan.get("exclusive"):
    try:
        fcntl.flock(os.open(plan["log"] + ".device", os.O_CREAT), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit("clCreateContext: CL_DEVICE_NOT_AVAILABLE")
    time.sleep(0.2)
selected = [name for name in plan["benchmarks"] if re.search(flags.get("--benchmark_filter", ""), name)]
if not selected:
    refuse("the filter matches nothing")
context = {
    "clbench_format": "1",
    "host_name": "builder-17",
    "executable": sys.argv[0],
    "device": matching[0]["name"],
    "device_id": matching[0]["device_id"],
    "device_type": matching[0]["type"],
    "build_options": flags.get("--build-options", ""),
    "run_id": f"{os.getpid()}-{time.time_ns()}",
    "commit": "unknown",
} | plan.get("context", {})

if channel:
    send("ready", context=context, memory=0, cases=selected)
    for request in map(json.loads, channel):
        verbs = {"describe": describe, "check": check, "time": partial(time_rows, turns=request["turns"])}
        for row in verbs[request["do"]](request["cases"]):
            send("row", row=row)
        names = [*plan.get("checks", ())] * 2  # a family may add one name for several shapes
        send("context", context=context, checks=[{"name": n} | kind(n) for n in names])
        send("done")
elif "--benchmark_list_tests" in flags:
    print(*selected, sep="\n")
    sys.exit(0)
else:
    # As the library does, it closes its JSON only at the end.
    with Path(flags["--benchmark_out"]).open("w") as out:
        print(f'{{"context": {json.dumps(context)}, "benchmarks": [', file=out, flush=True)
        for index, row in enumerate(time_rows(selected)):
            print("," * bool(index), json.dumps(row), file=out, flush=True)
        print("]}", file=out)
if plan.get("dies_at_exit"):
    die()
