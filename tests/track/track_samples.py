"""Makes result files and runs for the tests."""

import json
from pathlib import Path

from clbench_track.analysis.compare.comparison import compare_results
from clbench_track.analysis.compare.policy import Policy
from clbench_track.results.document import Document
from clbench_track.results.read.files import to_result

OWN = {"clbench_format": "1"}  # the first release, in which a name said what a row is
JITTER = (1.0, 1.002, 0.998, 1.001, 0.999, 1.0)


def entry(name, time=100.0, unit="us", **more):
    return {
        "name": name,
        "run_type": "iteration",
        "real_time": time,
        "cpu_time": time,
        "time_unit": unit,
    } | more


def repeated(name, time=100.0, **more):
    return [entry(name, time * factor, **more) for factor in JITTER]


def failed(name, message="wrong result"):
    return entry(name, 0, error_occurred=True, error_message=message)


def skipped(name, message="no fp16"):
    return entry(name, 0, skipped=True, skip_message=message)


def as_text(entries, **context):
    return json.dumps({"context": context, "benchmarks": entries}, indent=2, ensure_ascii=False)


def write(path, entries, **context):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_text(entries, **context), encoding="utf-8")
    return path


def write_side(folder, times, **context):
    """Six processes that agree closely on `times`, a mapping from name to microseconds."""
    for index, factor in enumerate(JITTER):
        write(Path(folder, f"{index}.json"), [entry(n, t * factor) for n, t in times.items()], **context)
    return Path(folder)


def run_of(entries, **context):
    return to_result(Document(context, entries), Path("run.json"))


def side(times, **context):
    return [run_of([entry(n, t * factor) for n, t in times.items()], **context) for factor in JITTER]


def compare(base, new, **policy):
    return compare_results(base, new, Policy(**policy))


def by_name(comparison):
    return {row.name: row for row in comparison.judgements}


def verdicts(comparison):
    return {row.name: row.verdict for row in comparison.judgements}
