"""The report's command line, and its tables."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from made_up import Machine, failed, row, write

from clbench_track.cli import main

TENSOR = "Dgemm/tensor/row/NN/m:1024/n:1024/k:1024"


def report(capsys, *arguments):
    assert main(["report", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def test_text_has_a_column_for_each_device_and_the_reason_for_a_skip(results, capsys):
    header, line, *notes = report(capsys, results, "--format=text", f"--filter={TENSOR}").splitlines()
    assert re.split(r"\s{2,}", header) == ["Benchmark", "Alpha GPU", "Beta GPU", "Gamma CPU"]
    assert re.split(r"\s{2,}", line) == [
        TENSOR,
        "6,000 GFLOPS [1]",
        "6,600 GFLOPS (1.10×) [1]",
        "skipped [2]",
    ]
    assert {"[1] not portable: uses mma.sync", "[2] no fp64 tensor cores"} <= set(notes)
    assert notes[-1] == "Beta GPU, best variants over the shapes that both ran: Dgemm 1.10×."


def test_markdown_follows_the_baseline(results, capsys):
    text = report(capsys, results, "--format=markdown", f"--filter={TENSOR}", "--baseline=beta")
    cells = r"6,000 GFLOPS (0.909×) \[1\] | 6,600 GFLOPS \[1\] | skipped \[2\]"
    assert f"| {TENSOR} | {cells} |" in text.splitlines()


def test_csv_has_plain_numbers_and_never_a_zero_for_a_skip(results, tmp_path, capsys):
    report(capsys, results, "-o", tmp_path / "table.csv")
    rows = {
        line["benchmark"]: line for line in csv.DictReader(io.StringIO((tmp_path / "table.csv").read_text()))
    }
    line = rows[TENSOR]
    assert (line["unit"], line["Beta GPU: rate"], line["Beta GPU: speed_over_baseline"]) == (
        "GFLOPS",
        "6600",
        "1.1",
    )
    assert [line[f"Gamma CPU: {key}"] for key in ("status", "rate", "time_ns")] == ["skipped", "", ""]


@pytest.mark.parametrize(
    ("form", "harmless", "harmful"),
    [("text", "\\x1b[2J", "\x1b"), ("markdown", "a\\|b \\<img\\>", "<img>"), ("csv", "'=cmd()", ",=cmd")],
)
def test_text_from_files_stays_text(tmp_path, capsys, form, harmless, harmful):
    hostile = "=cmd() a|b <img> \x1b[2J"
    write(tmp_path / "a.json", [row(hostile, 1, 1), failed("other", hostile)], device=hostile)
    text = report(capsys, tmp_path, f"--format={form}")
    assert harmless in text
    assert harmful not in text


def test_the_page_is_the_default_and_holds_every_row_of_twenty_full_sweeps(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for card in range(20):
        file = Machine(f"GPU {card}", full=True).record(f"results/{card}")
    report(capsys, "results")
    data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', Path("report.html").read_text())[1])
    assert [len(device["rows"]) for device in data["devices"]] == [
        len(json.loads(file.read_text())["benchmarks"])
    ] * 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.json"], "absent.json: No such file"),
        (["cut.json"], "cut.json: line 1"),
        (["empty.json"], "there are no benchmarks in empty.json"),
        (["a.json", "--filter=Nothing"], "matches no benchmark"),
        (["a.json", "--baseline=H900"], "matches no devices; choose from\n  GPU A"),
        (["a.json", "b.json", "--baseline=GPU"], "matches 2 devices"),
        (["a.json", "-o", "a.json"], "is one of the inputs"),
        (["a.json", "-o", "a.json/report.html"], "cannot write"),
    ],
)
def test_bad_input_names_the_cause_and_loses_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    write("a.json", [row("Sort", 1, 1)], device="GPU A")
    write("b.json", [row("Sort", 1, 1)], device="GPU B")
    write("empty.json", [])
    Path("cut.json").write_text('{"context": {}, "benchmarks": [{"name": ')
    Path("report.html").write_text("the last report")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    assert main(["report", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
