"""Stands in for clbench, with times and faults that a test chooses.

Usage: fake_clbench.py PLAN.json [clbench's flags]. The plan maps "benchmarks" to microseconds, to a list of
them to cycle through, or to a fault; it may also give "context", "devices" and a "banner" to print. With
"facts", more keys for each benchmark's row, it also has --describe, --no-ceilings and --turns.
"""

import json
import os
import re
import signal
import socket
import sys
import time
from pathlib import Path

plan = json.loads(Path(sys.argv[1]).read_text())
flags = dict(argument.partition("=")[::2] for argument in sys.argv[2:])
devices = plan.get("devices", [{"index": "0:0", "name": "Fake GPU", "type": "gpu", "device_id": "card1"}])
facts = plan.get("facts", {})


def refuse(message):
    print(f"clbench: {message}", file=sys.stderr)
    sys.exit(2)


def log_call(names):
    """Returns how many runs of this plan came before."""
    with Path(plan["log"]).open("a+") as log:
        log.seek(0)
        earlier = sum(json.loads(line)["plan"] == sys.argv[1] for line in log)
        print(json.dumps({"plan": sys.argv[1], "names": names, "flags": flags, "pid": os.getpid()}), file=log)
    return earlier


def take_turn(request):
    """Sleeps until its turn, and logs what it was told."""
    if "--turns" not in flags:
        return "stop"
    print(request, file=turns, flush=True)
    reply = turns.readline().strip()
    with Path(plan["log"] + ".turns").open("a") as log:
        print(Path(sys.argv[1]).stem, request, reply, file=log)
    return reply


def result(name, behaviour):
    take_turn(f"case {name}")
    if behaviour == "skip":
        return {"name": name, "skipped": True, "skip_message": "no fp16"}
    runs = 0
    while take_turn("more 0" if runs < plan.get("runs", 2) else "enough 0") == "go":
        runs += 1
        time.sleep(plan.get("seconds_a_run", 0))
        if isinstance(behaviour, str):
            break  # faults come in the middle of a row
    row = facts.get(name, {}) | {
        "name": name,
        "run_name": name,
        "family_index": len(rows),
        "run_type": "iteration",
        "time_unit": "us",
    }
    if behaviour == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if behaviour == "garble":
        out.write_text('{"benchmarks": [')
        os.kill(os.getpid(), signal.SIGKILL)
    while behaviour == "hang" or (behaviour == "wait" and not Path(plan["log"] + ".go").exists()):
        time.sleep(0.02)
    if behaviour in ("wrong", "fault"):
        return row | {"real_time": 0, "error_occurred": True, "error_message": plan.get("message", behaviour)}
    microseconds = 100 if behaviour == "wait" else behaviour
    return row | {"real_time": microseconds, "GB/s": 1000 / microseconds, "noise_percent": 0.1}


if "banner" in plan:
    print(plan["banner"].format(os.getpid()))
if "facts" in plan and "--help" in flags:
    print("--describe --no-ceilings --turns=FD", *plan.get("more_flags", []))
    sys.exit(0)
if "--list-devices" in flags:
    print(json.dumps(devices))
    sys.exit(0)
if "--bogus" in flags:
    refuse("unknown flag --bogus")
matching = [d for d in devices if flags.get("--device", d["index"]) in (d["index"], d["type"])]
if not matching or matching[0].get("broken"):
    refuse(f"no device matches {flags['--device']}")
names = [name for name in plan["benchmarks"] if re.search(flags.get("--benchmark_filter", ""), name)]
if not names:
    refuse("the filter matches nothing")
if "--benchmark_list_tests" in flags:
    print(*names, sep="\n")
    sys.exit(0)

context = {
    "clbench_format": "1",
    "host_name": "builder-17",
    "executable": sys.argv[0],
    "device": matching[0]["name"],
    "device_id": matching[0]["device_id"],
    "device_type": matching[0]["type"],
    "label": flags.get("--label", ""),
    "build_options": flags.get("--build-options", ""),
    "run_id": f"{os.getpid()}-{time.time_ns()}",
    "commit": "unknown",
} | plan.get("context", {})
if "--describe" in flags:
    if plan.get("dies_describing"):
        os.kill(os.getpid(), signal.SIGKILL)
    skips = {name: {"skipped": True} for name in names if plan["benchmarks"][name] == "skip"}
    cases = [{"name": name} | facts.get(name, {}) | skips.get(name, {}) for name in names]
    print(json.dumps({"context": context, "cases": cases}))
    sys.exit(0)
if "--turns" in flags:
    try:
        turns = socket.socket(fileno=int(flags["--turns"])).makefile("rw")
    except OSError:
        refuse("--turns needs a socket")

earlier_runs = log_call(names)
out, rows = Path(flags["--benchmark_out"]), []
for name in reversed(names) if "--benchmark_enable_random_interleaving" in flags else names:
    behaviour = plan["benchmarks"][name]
    if isinstance(behaviour, list):
        behaviour = behaviour[earlier_runs % len(behaviour)]
    rows.append(result(name, behaviour))
    if len(rows) > plan.get("stale_after", len(rows)) and name != names[-1]:
        continue
    out.with_suffix(".part").write_text(json.dumps({"context": context, "benchmarks": rows}))
    out.with_suffix(".part").replace(out)
    if behaviour == "fault":
        break
if plan.get("dies_at_exit"):
    os.kill(os.getpid(), signal.SIGKILL)
sys.exit(any(row.get("error_occurred") for row in rows))
