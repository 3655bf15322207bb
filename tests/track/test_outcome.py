"""The closing line, and the options that change the exit status."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from track_samples import JITTER, OWN, entry, failed, skipped, write, write_side


def write_runs(folder, *rows, **context):
    """A row is an entry, or a name and its time in each process."""
    for index, jitter in enumerate(JITTER):
        own = [r if isinstance(r, dict) else entry(r[0], r[1][index] * jitter) for r in rows]
        write(f"{folder}/{index}.json", own, **OWN, **context)
    return folder


STEADY = [100] * 6
SHAKY = [60, 150, 90, 200, 70, 120]
A, PEAK = ("a", STEADY), ("Peak/copy", STEADY)

# BASE's rows, NEW's rows, NEW's context, what the closing line says, and which --fail-on stops it.
CASES = {
    "all skipped": ([skipped("a")], [skipped("a")], {}, "nothing was measured", None),
    "only ceilings": (
        [PEAK, skipped("a")],
        [PEAK, skipped("a")],
        {},
        "nothing that is gated was measured",
        None,
    ),
    "all zero": ([entry("a", 0)], [entry("a", 0)], {}, "nothing was measured", None),
    "none in both": ([failed("a")], [A], {}, "nothing was measured", None),
    "unverified": ([A], [A], {"verified": "false"}, "NEW ran without verification", "unverified"),
    "lost ceiling": ([A, PEAK], [A, skipped("Peak/copy")], {}, "1 ceiling failed", None),
    "vanished": ([A, ("b", STEADY)], [A], {}, "1 row is missing", "missing"),
    "suspect": (
        [("a", SHAKY)],
        [("a", [t * 1.3 for t in SHAKY])],
        {},
        "1 row is undecided: a +30.0%",
        "suspect",
    ),
    "undecided": (
        [("a", SHAKY)],
        [("a", [t * 1.08 for t in SHAKY])],
        {},
        "1 row is undecided: a +8.0%",
        None,
    ),
    "other device": ([A], [A], {"device": "B"}, "the devices differ", None),
}


@pytest.mark.parametrize("case", CASES)
def test_what_was_not_shown_does_not_pass(track, case):
    base, new, context, words, stopped_by = CASES[case]
    sides = write_runs("base", *base), write_runs("new", *new, **context)
    for flags, status, word in (([], 0, "UNDECIDED: "), (["--strict"], 3, "UNSETTLED: ")):
        outcome = track("compare", *sides, *flags)
        closing = outcome.out.splitlines()[-1]
        assert (outcome.status, closing.startswith(word), words in closing) == (status, True, True)
        assert "PASS" not in outcome.out
    for flag in (
        "--strict",
        *(f"--fail-on={kind}" for kind in ("missing", "unverified", "wrong", "suspect")),
    ):
        outcome = track("compare", *sides, flag, "--format=junit")
        assert outcome.status == (3 if flag == "--strict" else int(flag == f"--fail-on={stopped_by}"))
        assert (ElementTree.fromstring(outcome.out).get("failures") != "0") == bool(outcome.status)


def test_a_clean_comparison_passes_every_check(track):
    sides = (
        write_runs("base", A, PEAK),
        write_runs("new", A, ("Peak/copy", SHAKY), ("b", STEADY), verified="true"),
    )
    outcome = track("compare", *sides, "--strict", "--fail-on=missing,unverified", "--fail-on=wrong,suspect")
    assert outcome.status == 0
    assert outcome.out.endswith(
        "PASS: no regression found (1 same, 1 added, 1 inconclusive but not gated).\n"
    )


def test_the_closing_line_names_the_worst_undecided_rows(track):
    factors = {"a": 1.02, "b": 1.4, "c": 0.9, "d": 1.2}
    base = write_runs("base", *((name, SHAKY) for name in factors))
    new = write_runs("new", *((name, [t * f for t in SHAKY]) for name, f in factors.items()))
    document = json.loads(track("compare", base, new, "--format=json").out)
    assert "4 rows are undecided, the worst being b +40.0%, d +20.0%, a +2.0% (" in document["conclusion"]
    assert (document["outcome"], document["undecided"]) == ("UNDECIDED", 4)


def test_fail_on_reaches_ignored_rows_unchecked_rows_and_lost_devices(track):
    Path("gate.toml").write_text('ignore = ["b"]')
    base = write_runs("base", A, ("b", STEADY))
    new = write_runs("new", entry("a", role="kernel", verified=False), failed("b"))
    assert track("compare", base, new, "--config=gate.toml", "--strict").status == 0
    outcome = track("compare", base, new, "--config=gate.toml", "--fail-on=wrong,unverified")
    assert outcome.status == 1 and "FAIL: 1 row is unverified; 1 row is wrong, though ignored" in outcome.out
    assert "cannot tell" in track("compare", base, base, "--fail-on=unverified").out

    for device in "AB":
        write_side(f"both/{device}", {"a": 1}, device=device)
    assert [track("compare", "both", "both/A", *flags).status for flags in ([], ["--fail-on=missing"])] == [
        0,
        1,
    ]


def test_accept_excuses_a_slowdown_or_a_removal_and_nothing_else(track):
    base = write_side("base", {"a/manual_time": 100, "b": 100})
    new = write_side("new", {"a/manual_time": 200, "b": 200})
    assert "FAIL: 1 regression; 1 slowdown accepted" in track("compare", base, new, "--accept=^a$").out
    outcome = track("compare", base, new, "--accept=^a$", "--accept=b", "--accept=typo", "--strict")
    assert outcome.status == 0 and "not gated: accepted by --accept" in outcome.out
    assert "no row matches typo" in outcome.out
    assert track("compare", base, write_runs("broken", failed("b")), "--accept=.").status == 1
    less = write_side("less", {"b": 100})
    statuses = [track("compare", base, less, f"--accept={own}", "--fail-on=missing").status for own in "ab"]
    assert statuses == [0, 1]


@pytest.mark.parametrize("role", ["kernel", "library", "ceiling"])
@pytest.mark.parametrize("fault", [{"verified": False}, {"error_occurred": True}], ids=["unchecked", "wrong"])
def test_a_wrong_result_or_a_dropped_check_fails_in_any_row_that_is_not_ignored(track, role, fault):
    row = entry("b", role=role, verified=True)
    base, new = write_runs("base", A, row), write_runs("new", A, row | fault)
    assert [track("compare", base, new, *flags).status for flags in ([], ["--accept=."])] == [1, 1]
    assert track("compare", new, base).status == 0
    Path("clbench-track.toml").write_text('ignore = ["b"]')
    assert track("compare", base, new).status == 0


def test_compare_finds_the_configuration_in_a_folder_above(track, tmp_path, monkeypatch):
    sides = write_side(tmp_path / "base", {"a": 100}), write_side(tmp_path / "new", {"a": 104})
    assert track("compare", *sides).status == 0
    Path("clbench-track.toml").write_text("threshold = 1")
    monkeypatch.chdir("base")
    assert track("compare", *sides).status == 1


def commit(message):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for command in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", message], ["rev-parse", "HEAD"]):
        done = subprocess.run([*git, *command], capture_output=True, text=True, check=True)
    return done.stdout.strip()


def test_a_trailer_accepts_a_slowdown_once(track):
    messages = (
        "Start",
        "Check bounds\n\naccept-slowdown: ^a$\n\n* Squashed with another",
        "Later",
        "Bad\n\nAccept-Slowdown: (",
    )
    commits = [commit(message) for message in messages]
    sides = [write_side(f"r{i}", {"a": 100 * 2**i}, commit=own) for i, own in enumerate(commits)]
    for new in sides[1:3]:
        outcome = track("compare", sides[0], new)
        assert outcome.status == 0 and f"accepted by commit {commits[1][:10]}" in outcome.out
    assert track("compare", sides[1], sides[2]).status == 1
    assert track("compare", write_side("unknown", {"a": 100}, commit="1" * 40), sides[1]).status == 1
    outcome = track("compare", sides[2], sides[3])
    assert outcome.status == 2 and f"Accept-Slowdown in commit {commits[3][:10]}" in outcome.err
