import csv
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from track_samples import compare, entry, failed, repeated, run_of, skipped, write, write_side

from clbench_track.base.terminal import Terminal
from clbench_track.views.comparison import text

HOSTILE = '=a|b `c` <img src=x> [red]*d*[/] _e_ &amp; \\| [f](g) \x1b[2J\n"h", é'
SHOWN = HOSTILE.replace("\x1b", r"\x1b").replace("\n", r"\n")


@pytest.fixture
def sides(track):
    write_side("base", {"LU/a": 100, "LU/b": 100, "Shuffle": 100, "gone": 1})
    write_side("new", {"LU/a": 108, "LU/b": 100, "Shuffle": 125})
    return "base", "new"


def verdicts_of(outcome):
    return {row["name"]: row["verdict"] for row in json.loads(outcome.out)["benchmarks"]}


def test_text_shows_times_rates_change_interval_and_verdict(track):
    write("a.json", repeated("copy/manual_time", 900, bytes_per_second=1e10), **{"kernel.copy.cl": "1"})
    write(
        "b.json",
        repeated("copy/manual_time", 1.35, unit="ms", bytes_per_second=1e10 / 1.5),
        **{"kernel.copy.cl": "2"},
    )
    outcome = track("compare", "a.json", "b.json")
    row = r"\ncopy +900 µs +1\.35 ms +10\.0 → 6\.67 GB/s +\+50\.0% +\+4\d\.\d% to \+5\d\.\d% +slower\n"
    assert re.search(row + r" +differs in kernel source \(copy\.cl\)\n", outcome.out)
    assert "The smallest slowdown that this data could detect is +" in outcome.out
    assert outcome.out.endswith("Geomean over 1 matched row: +50.0%\nFAIL: 1 regression (1 slower).\n")
    assert outcome.status == 1


def test_a_narrow_terminal_loses_nothing():
    name = "Dgemm/clblast/row/NT/m:4096/n:4096/k:4096"
    result = compare(*([run_of(repeated(name, time, GFLOPS=12_000))] for time in (100, 200)))
    narrow = text.render(result, terminal=Terminal(width=80))
    assert max(map(cell_len, narrow.splitlines())) <= 80
    assert narrow.split() == text.render(result).split()


def test_json_and_csv_hold_the_same_verdicts(track, sides):
    document = json.loads(track("compare", *sides, "--format=json").out)
    worst, gone = document["benchmarks"][0], document["benchmarks"][2]
    assert (document["format"], worst["name"], worst["verdict"]) == (1, "Shuffle", "slower")
    assert [worst[key] for key in ("change", "base_ns", "new_ns")] == pytest.approx(
        [0.25, 1e5, 1.25e5], rel=1e-4
    )
    assert [gone[key] for key in ("verdict", "change", "low", "high", "new_ns")] == ["missing", *[None] * 4]
    rows = csv.DictReader(io.StringIO(track("compare", *sides, "--format=csv").out))
    expected = [(row["name"], row["verdict"], row["low"]) for row in document["benchmarks"]]
    assert [
        (row["name"], row["verdict"], float(row["low"]) if row["low"] else None) for row in rows
    ] == expected


@pytest.mark.parametrize(("flags", "failures", "skips"), [([], "2", "1"), (["--strict"], "3", "0")])
def test_junit_fails_where_the_gate_does(track, sides, flags, failures, skips):
    root = ElementTree.fromstring(track("compare", *sides, "--format=junit", *flags).out)
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["4", failures, skips]
    assert root.find(".//testcase[@name='Shuffle']/failure").get("message").startswith("slower +25.0%")


def test_markdown_folds_a_long_list_of_unchanged_rows(track):
    quiet = {f"quiet{i}": 100 for i in range(20)}
    sides = write_side("a", quiet | {"loud": 100}), write_side("b", quiet | {"loud": 200})
    shown, _, folded = track("compare", *sides, "--format=markdown").out.partition("<details>")
    assert ("| loud |" in shown, "quiet" in shown, folded.count("| quiet")) == (True, False, 20)


def test_text_lists_what_changed_first_and_counts_the_rest(track):
    quiet = {f"quiet{i}": 100 for i in range(20)}
    base = write_side("a", quiet | {"edge": 100, "fast": 100, "slow": 100})
    new = write_side("b", quiet | {"edge": 104.9, "fast": 50, "slow": 200})
    lines = track("compare", base, new).out.splitlines()
    assert [line.split()[0] for line in lines[4:7]] == ["slow", "fast", "edge"]
    assert lines[7] == "Not listed: 20 the same. --show=all lists them."
    assert track("compare", base, new, "--show=all").out.count("\nquiet") == 20


def test_folded_rows_still_say_why_they_were_skipped(track):
    write("a.json", [skipped(f"a{i}", "no fp64") for i in range(20)])
    assert "Not listed: 20 skipped on both sides: no fp64." in track("compare", "a.json", "a.json").out


@pytest.mark.parametrize("flags", [[], ["--show=all"]])
@pytest.mark.parametrize(
    ("rows", "slower", "devices", "width", "counted"),
    [
        (600, 1, 1, 40, "599"),
        (600, 600, 1, 40, "Left out for length"),
        (20, 20, 1, 40_000, "…"),
        (2, 2, 150, 100, "devices. The other formats"),
    ],
)
def test_markdown_fits_a_comment(track, flags, rows, slower, devices, width, counted):
    names = [f"row{i}{'<é' * width}" for i in range(rows)]
    for device in range(devices):
        write(f"a/{device}.json", [entry(name, noise_percent=0) for name in names], device=str(device))
        times = [300, *[200] * (slower - 1), *[100] * (rows - slower)]
        slow = [entry(name, time, noise_percent=0) for name, time in zip(names, times, strict=True)]
        write(f"b/{device}.json", slow, device=str(device))
    out = track("compare", "a", "b", "--format=markdown", "--threshold=10", *flags).out
    assert len(out.encode()) <= 65_536 and "| row0" in out and counted in out
    assert out.splitlines()[-1].startswith(f"**FAIL: {slower * devices} regression")


def test_html_is_a_page_of_the_same_rows(track, sides):
    outcome = track("compare", *sides, "--format=html")
    assert (outcome.status, outcome.out[:15].lower(), "Shuffle" in outcome.out) == (
        1,
        "<!doctype html>",
        True,
    )


def test_text_from_files_stays_text(track):
    write("a.json", [entry(HOSTILE)], device=HOSTILE, label=HOSTILE)
    write("b.json", [failed(HOSTILE, HOSTILE)], device=HOSTILE, driver=HOSTILE)

    def output(kind):
        return track("compare", "a.json", "b.json", f"--format={kind}").out

    assert SHOWN in output("text") and "\x1b" not in output("text")
    assert json.loads(output("json"))["benchmarks"][0]["name"] == HOSTILE
    assert next(csv.DictReader(io.StringIO(output("csv"))))["name"] == f"'{SHOWN}"
    assert ElementTree.fromstring(output("junit")).find(".//testcase").get("name") == SHOWN
    page = ElementTree.fromstring(f"<r>{MarkdownIt().enable('table').render(output('markdown'))}</r>")
    assert page.find(".//td").text == SHOWN
    assert not {"img", "a", "code", "em"} & {element.tag for element in page.iter()}


def test_output_goes_to_the_file_and_the_table_to_the_screen(track, sides):
    outcome = track("compare", *sides, "--format=json", "--output=de/ep é.json")
    assert json.loads(Path("de/ep é.json").read_text())["exit_status"] == outcome.status == 1
    assert "FAIL: 2 regressions" in outcome.out


def test_the_filter_also_narrows_the_geomean(track, sides):
    outcome = track("compare", *sides, "--filter=/b$", "--format=json")
    assert (verdicts_of(outcome), json.loads(outcome.out)["geomean_change"]) == ({"LU/b": "same"}, 0)
    assert set(verdicts_of(track("compare", *sides, "--filter=-LU", "--format=json"))) == {"Shuffle", "gone"}


def test_thresholds_and_ignores_by_pattern(track, sides):
    Path("gate.toml").write_text(
        'threshold = 30\nignore = ["^Shuffle", "gone"]\n[thresholds]\n"/a" = 10\n"LU" = 1\n'
    )
    outcome = track("compare", *sides, "--config=gate.toml", "--threshold=2", "--strict", "--format=json")
    rows = {row["name"]: (row["verdict"], row["threshold"]) for row in json.loads(outcome.out)["benchmarks"]}
    assert rows == {
        "LU/a": ("same", 0.1),
        "LU/b": ("same", 0.01),
        "Shuffle": ("slower", 0.02),
        "gone": ("missing", 0.02),
    }
    assert outcome.status == 0
    assert verdicts_of(track("compare", *sides, "--config=gate.toml", "--format=json"))["Shuffle"] == "same"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("threshold = ", "gate.toml: Invalid value"),
        ("treshold = 1", "unknown key 'treshold'"),
        ("threshold = -1", "a percentage of 0 or more"),
        ("threshold = true", "a percentage of 0 or more"),
        ('ignore = "a"', "ignore must be a list"),
        ('ignore = ["("]', "not a regular expression"),
        ("[renames]\na.b = 'c'", "with both in quotes"),
        ("[counters]\nmemory = 10", 'must be like { better = "lower"'),
        ("[counters]\nmemory = { better = 'less' }", 'better is "lower" or "higher"'),
        ("[counters]\nmemory = { better = 'lower', threshold = -1 }", "a percentage of 0 or more"),
    ],
)
def test_a_bad_configuration(track, sides, content, message):
    Path("gate.toml").write_text(content)
    outcome = track("compare", *sides, "--config=gate.toml")
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "absent: No such file"),
        (["empty"], "holds no result files"),
        (["other.json"], "nothing in common"),
        (["none.json"], "none.json has no benchmarks"),
        (["new", "--filter=zzz"], "--filter matches no benchmark"),
        (["new", "--filter=("], "not a regular expression"),
        (["new", "--fail-on=slow"], "expected some of missing,unverified,wrong,suspect"),
        (["new", "--accept=("], "not a regular expression"),
        (["new", "--accept="], "the pattern is empty"),
        (["new", "--threshold=nan"], "a percentage of 0 or more"),
        (["new", "--threshold=2,5"], "such as 2.5"),
        (["new", "--config=absent.toml"], "absent.toml: No such file"),
        (["new", "--output=new/0.json"], "would overwrite the results"),
        (["new", "--output=other.json/x"], "cannot write other.json/x"),
        (["new", "--output=/dev/full"], "No space left on device"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(track, sides, arguments, message):
    Path("empty").mkdir()
    write("other.json", [entry("other")])
    write("none.json", [])
    outcome = track("compare", "base", *arguments)
    assert outcome.status == 2 and message in outcome.err
