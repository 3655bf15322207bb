"""Which command took the extra time, and what differs in it."""

import json

import pytest
from track_samples import JITTER, compare, entry, run_of, write

PANEL = {"name": "panel", "count": 4, "time_ns": 5000, "global": [64], "local": [64], "code": "p"}
UPDATE = {
    "name": "update",
    "count": 4,
    "time_ns": 20_000,
    "global": [512, 512],
    "local": [32, 8],
    "options": "-w -D TILE=32",
    "code": "u",
    "local_bytes": 4096,
    "registers": 40,
    "spill_bytes": 0,
}


def row(commands, gaps=0, jitter=1.0, work_id="1"):
    time = gaps + sum(command["count"] * command["time_ns"] for command in commands)
    return entry("LU/x", time * jitter, "ns", role="kernel", commands=commands, work_id=work_id)


def explanation(commands, **more):
    base = [run_of([row([PANEL, UPDATE], jitter=j)]) for j in JITTER]
    return (
        compare(base, [run_of([row(commands, jitter=j, **more)]) for j in JITTER]).judgements[0].explanation
    )


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"code": "v"}, "code"),
        ({"options": "-w -DTILE=64"}, "options (-DTILE=32 → -DTILE=64)"),
        ({"global": [512, 256]}, "global size (512×512 → 512×256)"),
        ({"local": []}, "work-group (32×8 → the driver's choice)"),
        ({"registers": 255, "spill_bytes": 96}, "registers (40 → 255), spills (0 B → 96 B)"),
        ({"local_bytes": 8192, "registers": None}, "local memory (4,096 B → 8,192 B)"),
        ({"count": 6, "time_ns": 20_000}, "count (4 → 6)"),
    ],
)
def test_the_command_and_its_difference_are_named(edit, words):
    assert explanation([PANEL, UPDATE | {"time_ns": 30_000} | edit], work_id="2") == (
        f"update takes 40.0 µs more (80.0 µs → 120 µs), and differs in {words}",
    )


def test_a_command_that_suffers_for_another_is_named_first():
    found = explanation([PANEL | {"code": "q"}, UPDATE | {"time_ns": 30_000}], work_id="2")
    assert [phrase.split()[0] for phrase in found] == ["update", "panel"]
    assert "differs" not in found[0] and found[1].endswith("differs in code")


def test_a_replaced_command():
    assert explanation([PANEL, UPDATE | {"name": "fused", "time_ns": 30_000}], work_id="2") == (
        "fused is new, and takes 120 µs",
        "update is gone, and took 80.0 µs",
    )


@pytest.mark.parametrize(
    ("work_id", "words"), [("1", "work is identical"), ("2", "arguments, inputs or order")]
)
def test_time_that_no_command_accounts_for(work_id, words):
    gaps, cause = explanation([PANEL, UPDATE], gaps=50_000, work_id=work_id)
    assert "between its commands" in gaps and words in cause


def test_every_format_says_why(track):
    for index, jitter in enumerate(JITTER):
        write(f"base/{index}.json", [row([PANEL, UPDATE], jitter=jitter)])
        write(
            f"new/{index}.json", [row([PANEL, UPDATE | {"time_ns": 30_000, "registers": 255}], jitter=jitter)]
        )
    for kind in ("text", "markdown", "csv", "junit", "html", "json"):
        out = track("compare", "base", "new", f"--format={kind}").out
        assert "update takes 40.0" in out and "differs in registers (40" in out, kind
    assert json.loads(out)["benchmarks"][0]["commands"][0] == {
        "name": "update",
        "base_ns": pytest.approx(80_000, rel=1e-4),
        "new_ns": pytest.approx(120_000, rel=1e-4),
        "base_count": 4,
        "new_count": 4,
        "differences": ["registers (40 → 255)"],
    }


def test_commands_are_compared_at_equal_work():
    def runs(time, size):
        facts = {"bytes": size, "headline": "GB/s", "GB/s": size / time / 4}
        return [
            run_of([row([UPDATE | {"time_ns": time}], jitter=j, work_id=str(size)) | facts]) for j in JITTER
        ]

    assert compare(runs(20_000, 800), runs(10_000, 200)).judgements[0].explanation[0] == (
        "for equal work, update takes 80.0 µs more (80.0 µs → 160 µs)"
    )
