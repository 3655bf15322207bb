"""The packed form in which a store keeps a recording."""

import lzma
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from track_samples import entry, failed, skipped

from clbench_track.base.errors import TrackError
from clbench_track.results.document import Document
from clbench_track.results.model import Row
from clbench_track.results.read import bundle
from clbench_track.results.read.files import files_at, read_results, to_result

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "each", "é\n", 0.5]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "b", "each"]), inner),
    max_leaves=6,
)


def packed(*processes):
    documents = [Document({"run_id": str(n)}, entries) for n, entries in enumerate(processes)]
    return bundle.pack(documents, [to_result(document, Path("run")) for document in documents])


@settings(deadline=None, max_examples=60, derandomize=True)
@given(st.lists(VALUES, min_size=1, max_size=3))
def test_any_value_comes_back(values):
    processes = [[entry("a", extra=value)] for value in values]
    assert [document.entries for document in bundle.unpack(packed(*processes))] == processes


def test_only_measurements_that_vary_are_rounded_and_never_the_time():
    def row(noise):
        varying = {
            "allocated": 123456789.0 + noise,
            "rate": 1 / 3 + noise,
            "quantiles_ns": [123456.0 + noise],
        }
        return entry("a", 1 / 3 + noise, flops=2 / 3, **varying)

    (stored,) = bundle.unpack(packed([row(0)], [row(1)]))[1].entries
    assert stored == row(1) | {"rate": 1.3333, "cpu_time": 1.3333, "quantiles_ns": [123500]}


def test_the_index_agrees_with_the_results(tmp_path):
    facts = {"role": "kernel", "kernels": "a.cl b.cl", "bytes": 8, "headline": "GB/s", "GB/s": 2}
    rest = [entry("b", 5), entry("b", 7), skipped("c")]
    path = tmp_path / f"one{bundle.SUFFIX}"
    path.write_bytes(packed([entry("a", 1 / 3, **facts), *rest], [*rest, failed("a")], [entry("d")]))
    lazy, whole = files_at(path)[0].lazy_results(), read_results(tmp_path)
    assert [list(run.rows) for run in lazy] == [["a", "b", "c"], ["b", "c", "a"], ["d"]]
    for quick, real in zip(lazy, whole, strict=True):
        assert (quick.path, quick.context) == (real.path, real.context)
        for name, row in real.rows.items():
            for field in (*(field.name for field in fields(Row)), "work", "rate"):
                assert getattr(quick.rows[name], field) == getattr(row, field), field


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-20], "cut short"),
        (lambda data: data[:-40] + bytes([data[-40] ^ 1]) + data[-39:], "corrupt"),
        (lambda _: b"", "cut short"),
        (lambda _: lzma.compress(b'{"log": 1}\n'), "not a bundle"),
        (lambda _: lzma.compress(b'{"bundle_format": 2}\n'), "install a newer one"),
    ],
)
def test_damage_is_named(tmp_path, damage, cause):
    path = tmp_path / f"one{bundle.SUFFIX}"
    path.write_bytes(damage(packed([entry("a")])))
    for read in (files_at(path)[0].lazy_results, files_at(path)[0].results):
        with pytest.raises(TrackError, match=f"{path.name}: .*{cause}"):
            read()
