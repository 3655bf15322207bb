"""Every file that the tools read has a limit of size and of nesting."""

import json
import lzma

import pytest
from track_samples import entry, write_side

from clbench_track.analysis.tune.log import AttemptLog
from clbench_track.base.decode import MAX_BYTES, load_json
from clbench_track.base.errors import FormatError, TrackError
from clbench_track.results.document import Document
from clbench_track.results.params_file import read_models
from clbench_track.results.read import bundle
from clbench_track.results.read.files import to_result


def nested(levels):
    return "[" * levels + "]" * levels


def edited_bundle(path, edit):
    document = Document({}, [entry("BM_a")])
    lines = lzma.decompress(bundle.pack([document], [to_result(document, path)])).splitlines()
    index, results = map(json.loads, lines)
    edit(index, results)
    path.write_bytes(lzma.compress(f"{json.dumps(index)}\n{json.dumps(results)}\n".encode()))


def test_json_may_have_64_levels_and_no_more():
    assert load_json(nested(64))
    for levels in (65, 10**6):
        with pytest.raises(FormatError, match="limit of 64 levels"):
            load_json(nested(levels))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ignore = " + nested(70), "limit of 64 levels"),
        ("ignore = " + nested(10**5), "limit of 64 levels"),
        ("a" + ".a" * 400_000 + " = 1", "limit of 64 levels"),
        ("[a" + ' . "a"' * 100_000 + "]", "limit of 64 levels"),
        ("# comment\n" * 110_000, "limit of 1 MiB"),
    ],
    ids=["lists", "many lists", "dotted key", "table", "long"],
)
def test_a_configuration_is_bounded(track, tmp_path, text, message):
    write_side("results", {"BM_a": 1})
    (tmp_path / "own.toml").write_text(text)
    outcome = track("compare", "results", "results", "--config=own.toml")
    assert (outcome.status, message in outcome.err) == (2, True)


def test_a_trace_and_a_file_of_tuned_values_are_bounded(track, tmp_path):
    (tmp_path / "deep.json").write_text(f'{{"clbench_params": 1, "models": {{}}, "x": {nested(100)}}}')
    assert "limit of 64 levels" in track("timeline", "deep.json", "-o", "page.html").err
    with pytest.raises(TrackError, match="limit of 64 levels"):
        read_models(tmp_path / "deep.json")


def test_the_log_of_a_tuning_is_bounded(tmp_path):
    log = tmp_path / "tuned.trials.jsonl"
    log.write_text(nested(10**6) + "\n")
    assert AttemptLog(log).recall([]) == 0
    with log.open("ab") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(TrackError, match="limit of 512 MiB"):
        AttemptLog(log).recall([])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"processes": 30_000_000}, "limit of 10,000 processes"),
        (
            {"processes": 10_000, "context": {str(key): 0 for key in range(3000)}},
            "limit of 20,000,000 values",
        ),
        ({"context": {"deep": json.loads(nested(100))}}, "limit of 64 levels"),
    ],
    ids=["processes", "values", "levels"],
)
def test_a_bundle_that_would_fill_the_memory_is_damaged(track, tmp_path, change, message):
    folder = write_side(tmp_path / "results", {"BM_a": 1})
    edited_bundle(folder / "a.jsonl.xz", lambda index, _: index.update(change))
    for command in (["history", folder], ["compare", folder, folder]):
        outcome = track(*command)
        assert (outcome.status, message in outcome.err) == (2, True)
    assert track("history", folder, "--skip-damaged").status == 0
