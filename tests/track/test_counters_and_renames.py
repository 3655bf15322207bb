import json
from pathlib import Path

import pytest
from track_samples import JITTER, entry, write, write_side

from clbench_track.base.renames import Renames, likely_renames


def with_counter(folder, values, name="bytes_used"):
    for index, (value, jitter) in enumerate(zip(values, JITTER, strict=False)):
        counters = {} if value is None else {name: value}
        write(f"{folder}/{index}.json", [entry("a", 100 * jitter, noise_percent=0.1, **counters)])
    return folder


def judged(track, config, *sides):
    Path("gate.toml").write_text(config)
    outcome = track("compare", *sides, "--config=gate.toml", "--format=json")
    return outcome.status, {row["name"]: row for row in json.loads(outcome.out)["benchmarks"]}


@pytest.mark.parametrize(
    ("better", "base", "new", "verdict"),
    [
        ("lower", [100] * 4, [111] * 4, "slower"),
        ("lower", [100] * 4, [110] * 4, "same"),
        ("lower", [100] * 4, [50] * 4, "faster"),
        ("higher", [100] * 4, [50] * 4, "slower"),
        ("higher", [100] * 4, [200] * 4, "faster"),
        ("lower", [100], [111], "slower"),
        ("lower", [1.5], [1.7], "inconclusive"),
        ("lower", [1e-9], [1e-4], "slower"),
        ("lower", [80, 120, 95, 130], [100, 140, 115, 150], "inconclusive"),
        ("lower", [100] * 4, [150, 150, 150, 9000], "slower"),
        ("lower", [0] * 4, [3] * 4, "slower"),
        ("lower", [0] * 4, [0] * 4, "same"),
        ("lower", [0, 2, 0, 1], [1, 0, 3, 0], "inconclusive"),
        ("higher", [-10] * 4, [-20] * 4, "slower"),
        ("lower", [100] * 4, [None] * 4, "missing"),
        ("lower", [None] * 4, [100] * 4, "added"),
    ],
)
def test_a_counter_is_judged_in_its_own_direction(track, better, base, new, verdict):
    config = f'[counters]\nbytes_used = {{ better = "{better}", threshold = 10 }}'
    status, rows = judged(track, config, with_counter("base", base), with_counter("new", new))
    assert {name: row["verdict"] for name, row in rows.items()} == {"a": "same", "a [bytes_used]": verdict}
    assert status == (verdict == "slower")


def test_a_counter_shows_its_values_and_can_be_accepted(track):
    Path("gate.toml").write_text('[counters]\nbytes_used.better = "lower"\ntypo.better = "lower"')
    arguments = ("compare", with_counter("base", [65536] * 4), with_counter("new", [655360] * 4))
    assert "not gated: bytes_used in a (65,536 → 655,360)" in track(*arguments).out
    out = track(*arguments, "--config=gate.toml").out
    assert "a [bytes_used] 65,536 655,360 ×10.0 ×10.0 to ×10.0 worse" in " ".join(out.split())
    assert "has the counter typo" in out and "not gated" not in out
    assert track(*arguments, "--config=gate.toml", "--accept=bytes_used").status == 0


def test_counters_that_only_scatter_or_describe_the_measurement_are_no_news(track):
    for name, new in (("setup_ns", [900] * 4), ("depth", [5, 900, 800, 700])):
        sides = with_counter("base", [10] * 4, name), with_counter("new", new, name)
        assert name not in track("compare", *sides).out


def test_a_rename_is_pointed_out_and_then_followed(track):
    base = write_side("base", {"BM_reduce/4096": 5, "BM_copy/4096": 1})
    new = write_side("new", {"BM_reduce/n:4096/manual_time": 10, "BM_copy/4096": 1})
    assert "probably renamed to BM_reduce/n:4096 (+100.0% in time)" in track("compare", base, new).out
    status, rows = judged(track, '[renames]\n"BM_reduce/4096" = "BM_reduce/n:4096"', base, new)
    row = rows["BM_reduce/n:4096/manual_time"]
    assert (status, len(rows), row["base_name"], row["change"]) == (1, 2, "BM_reduce/4096", pytest.approx(1))


def test_every_row_may_be_renamed(track):
    sides = write_side("base", {"Sum/1": 5, "Sum/2": 6}), write_side("new", {"Sums/1": 5, "Sums/2": 9})
    outcome = track("compare", *sides)
    assert outcome.status == 2 and "If Sum/1 is now Sums/1, say so in [renames]" in outcome.err
    rows = judged(track, '[renames]\nSum = "Sums"', *sides)[1]
    assert {name: row["verdict"] for name, row in rows.items()} == {"Sums/2": "slower", "Sums/1": "same"}


@pytest.mark.parametrize(
    ("table", "base", "new", "pairs"),
    [
        ({"a": "b", "b": "c"}, ["a/1"], ["c/1"], {"a/1": "c/1"}),
        ({"a": "b", "b": "c"}, ["a/1"], ["b/1"], {"a/1": "b/1"}),
        ({"a": "b"}, ["b"], ["a"], {"b": "a"}),
        ({"a": "b"}, ["a"], ["a", "b"], {"a": "b"}),
        ({"a": "b"}, ["a", "b"], ["a", "b"], {}),
        ({"a": "b"}, ["ab"], ["bb"], {}),
        ({"a": "a/fast"}, ["a/1"], ["a/fast/1"], {"a/1": "a/fast/1"}),
        ({"a": "b", "a/2": "c"}, ["a/1", "a/2"], ["b/1", "c"], {"a/1": "b/1", "a/2": "c"}),
        ({"f<int*>(1)": "g"}, ["f<int*>(1)"], ["g"], {"f<int*>(1)": "g"}),
        ({"a": "b", "b": "a"}, ["a"], ["z"], {}),
    ],
)
def test_which_names_a_table_joins(table, base, new, pairs):
    assert Renames(table).between(base, new) == pairs


def test_a_likely_rename_keeps_its_sizes_and_most_of_its_letters():
    gone, come = ["sort/1024", "parse/8", "T/vec/2/3"], ["sort/2048", "hum/8", "T/tiled/2/3", "T/vector/2/3"]
    assert likely_renames(gone, come) == {"T/vec/2/3": "T/vector/2/3"}
