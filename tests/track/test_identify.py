"""Which machine, program and commit a foreign result belongs to, and the results that are not read."""

import json
from pathlib import Path

import pytest
from track_projects import Project
from track_samples import entry, write, write_side


def caches(size):
    return [{"type": "Data", "level": 1, "size": size * 1024}]


def rows(outcome):
    return {row["name"]: row["verdict"] for row in json.loads(outcome.out)["benchmarks"]}


def steps(outcome):
    return json.loads(outcome.out)["steps"]


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ({"num_cpus": 4, "caches": caches(48), "mhz_per_cpu": 1, "host_name": "b"}, True),
        ({}, True),
        ({"num_cpus": 8, "caches": caches(48)}, False),
        ({"num_cpus": 4, "caches": caches(32)}, False),
    ],
)
def test_compare_and_history_agree_on_what_one_machine_is(track, other, same):
    base = write_side("all/base", {"a": 100}, num_cpus=4, caches=caches(48), date="2025-01-01")
    new = write_side("all/new", {"a": 200}, date="2025-01-02", **other)
    outcome = track("compare", base, new)
    assert (outcome.status, "UNDECIDED" in outcome.out, "CPU count 4" in outcome.out) == (
        same,
        not same,
        not same,
    )
    assert track("history", "all").out.count("Unnamed device") == 2 - same


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("./scan", "./sort", "scan"),
        ("/ci/{side}/scan", "/ci/{side}/sort", "scan"),
        ("/{side}/scan/out/bench", "/{side}/sort/out/bench", "scan/out/bench"),
        ("C:\\{side}\\scan.exe", "C:\\{side}\\sort.exe", "scan.exe"),
    ],
)
def test_two_programs_namesakes_are_judged_apart(track, first, second, name):
    for side, time in (("base", 100), ("new", 300)):
        write_side(f"{side}/1", {"a": time, "b": 1}, executable=first.format(side=side))
        write_side(f"{side}/2", {"a": 9000}, executable=second.format(side=side))
    found = rows(track("compare", "base", "new", "--format=json"))
    assert found == {f"a ({name})": "slower", f"a ({name.replace('scan', 'sort')})": "same", "b": "same"}


def test_one_program_stays_one_under_any_name_or_folder(track):
    for side, time in (("base", 100), ("new", 300)):
        for run in range(4):
            write(f"{side}/{run}.json", [entry("a", time)], executable=f"/tmp/{side}{run}/{side}")
    assert rows(track("compare", "base", "new", "--format=json")) == {"a": "slower"}


def test_history_and_the_report_keep_namesakes_apart(track):
    for day in range(1, 13):
        for program, time in (("scan", 100 if day < 7 else 150), ("sort", 9000)):
            write(f"r/{program}{day}.json", [entry("a", time)], executable=program, date=f"2025-01-{day:02}")
    assert [step["name"] for step in steps(track("history", "r", "--format=json"))] == ["a (scan)"]
    table = track("report", "r", "--format=csv").out
    assert "a (scan)" in table and "a (sort)" in table


@pytest.mark.parametrize("key", ["gitrev", "GIT_COMMIT_HASH", "git_sha", "revision", "built_from"])
def test_the_commit_is_found_under_other_keys(track, key):
    project = Project("project")
    commits = [project.commit({}) for _ in range(8)]
    Path("clbench-track.toml").write_text('commit_key = "built_from"')
    for index, commit in enumerate(commits):
        context = {key: commit[:7], "date": f"2025-01-{20 - index}", "job": f"{index}", "cc": f"{index >= 4}"}
        write(f"r/{index}.json", [entry("a", 150 if index >= 4 else 100)], **context)
    (step,) = steps(track("history", "r", "--repo=project", "--format=json"))
    assert (step["commit"], step["change"]) == (commits[4][:7], pytest.approx(0.5))
    assert step["differences"] == ["cc (False → True)"]


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [
        ("nvbench", "a.json", '{"benchmarks": [{"name": "a"}], "meta": {"version": {"nvbench": {}}}}'),
        ("github-action-benchmark", "data.js", 'window.BENCHMARK_DATA = {"entries": {}}'),
        ("pytest-benchmark", "a.json", '{"machine_info": {}, "benchmarks": [{"name": "a", "stats": {}}]}'),
        ("hyperfine", "a.json", '{"results": [{"command": "ls", "mean": 1}]}'),
        ("hyperfine", "a.csv", "command,mean,stddev,median\nls,1,0,1\n"),
        ("JMH", "a.json", '[{"benchmark": "a", "primaryMetric": {"score": 1}}]'),
        ("Go's testing package", "a.json", "goos: linux\nBenchmarkSum-8   1000   12.5 ns/op\n"),
    ],
)
def test_another_tools_results_are_refused_by_name(track, tool, name, text):
    Path("r").mkdir()
    Path("r", name).write_text(text)
    for command in (["compare", f"r/{name}", f"r/{name}"], ["history", "r"]):
        outcome = track(*command)
        assert outcome.status == 2 and f"results from {tool}" in outcome.err
        assert "--benchmark_out" not in outcome.err


def test_results_that_only_mention_another_tool_are_read(track):
    write("a.json", [entry("a", label="12 ns/op")], nvbench="1")
    assert track("compare", "a.json", "a.json").status == 0
