"""How runs become devices, and what is concluded about them."""

import json

import pytest
from made_up import TRANSPOSE, Machine, failed, row, stated_row, write

from clbench_track.analysis.report import roofline
from clbench_track.analysis.report.best import fastest, standing, winners
from clbench_track.analysis.report.families import families_of, vendor_rival
from clbench_track.analysis.report.survey import read_survey
from clbench_track.results.model import Status
from clbench_track.views.report.page import render

REGISTER = "Dgemm/register/row/NN/m:1024/n:1024/k:1024/manual_time"


def titles(*paths):
    return [device.title for device in read_survey(paths).devices]


def test_gpus_come_first_and_a_cpu_loses_its_drivers_prefix(results):
    assert titles(results / "cpu", results) == ["Alpha GPU", "Beta GPU", "Gamma CPU"]


def test_two_cards_of_one_model_stay_apart(tmp_path):
    for card in ("aaaaaa11", "bbbbbb22"):
        Machine("GPU", card=card).record(tmp_path, file=f"{card}.json")
    assert titles(tmp_path) == ["GPU · card aaaaaa", "GPU · card bbbbbb"]


def test_other_options_are_not_pooled(tmp_path):
    Machine("GPU").record(tmp_path, file="a.json")
    Machine("GPU").record(tmp_path, file="b.json", build_options="-cl-mad-enable")
    assert titles(tmp_path) == ["GPU", "GPU · -cl-mad-enable"]


def test_processes_are_pooled_by_their_median_and_one_failure_shows(tmp_path):
    for index, factor in enumerate([1, 1.1, 4]):
        extra = row("Sort/radix/n:8", 8, 1) if index else failed("Sort/radix/n:8", "wrong result")
        Machine("GPU", slowed={"Dgemm": factor}).record(tmp_path, file=f"{index}.json", more=[extra])
    (device,) = read_survey([tmp_path, tmp_path / "abc1234" / "2.json"]).devices
    assert device.rows[REGISTER].rate.value == pytest.approx(30000 * 0.8 / 8 / 1.1)
    broken = device.rows["Sort/radix/n:8/manual_time"]
    assert (broken.status, broken.time_ns, broken.note) == (
        Status.FAILED,
        None,
        "wrong result (1 of 3 processes)",
    )


def test_an_emulated_row_stands_beside_the_best_and_under_no_roof(tmp_path):
    def product(variant, rate, **facts):
        return stated_row("Dgemm", variant, {"n": 8192}, rate, flops=1e12, bytes=1e9, **facts)

    rows = [product("tensor", 60_000), product("emulated", 90_000, emulated=True)]
    survey = read_survey([write(tmp_path / "a.json", rows, device="GPU", clbench_format="1")])
    (device,) = survey.devices
    assert [row.variant for row in winners(device, "Dgemm").values()] == ["tensor"]
    assert [bool(roofline.place(row)) for row in device.rows.values()] == [True, False]
    assert "Emulated: 90,000 GFLOPS" in render(survey, "Title")


def test_each_row_is_from_the_newest_commit_that_ran_it(tmp_path):
    Machine("GPU").record(tmp_path, commit="zzz", day=1, more=[row("Sort/radix/n:8", 8, 1)])
    Machine("GPU", copy=2000).record(tmp_path, commit="aaa", day=2)
    (device,) = read_survey([tmp_path]).devices
    assert (device.rows[REGISTER].commit, device.rows["Sort/radix/n:8/manual_time"].commit) == ("aaa", "zzz")
    assert device.ceilings["copy"] == (2000, "GB/s")


@pytest.mark.parametrize(
    ("device", "variant", "rival"),
    [
        (0, "blocked", "cusolver_nopivot"),
        (0, "pivoted", "cusolver"),
        (0, "blocked_e2e", None),
        (2, "blocked", None),
        (2, "pivoted", "lapack"),
    ],
)
def test_a_factorisation_meets_the_vendors_of_its_own_kind(results, device, variant, rival):
    device = read_survey([results]).devices[device]
    found = vendor_rival(device, device.rows[f"LU/{variant}/n:1024/manual_time"])
    assert (found and found.variant) == rival


def test_vendor_results_join_their_own_card_or_stand_alone(tmp_path):
    Machine("GPU", card="a").record(tmp_path / "a")
    Machine("GPU", card="b").record(tmp_path / "b")
    Machine("GPU", card="a", fp64=1000).record_vendor(tmp_path / "a")
    Machine("GPU", card="b", fp64=2000).record_vendor(tmp_path / "b")
    Machine("pthread-znver3-EPYC", gpu=False).record(tmp_path / "cpu")
    Machine("EPYC", gpu=False, card="").record_vendor(tmp_path / "cpu")
    Machine("Stranger", gpu=False).record_vendor(tmp_path / "other")
    a, b, cpu, stranger = read_survey([tmp_path]).devices
    assert [card.rows["LU/cusolver_nopivot/n:8192/manual_time"].rate.value for card in (a, b)] == [1000, 2000]
    assert "LU/lapack/n:256/manual_time" in cpu.rows
    assert stranger.title == "Stranger (vendor)"


def test_a_ratio_is_of_the_best_variants_over_the_shapes_that_both_ran(results):
    alpha, _, cpu = (winners(device, "LU") for device in read_survey([results]).devices)
    assert {row.variant for row in alpha.values()} == {"blocked"}  # and not the vendor's, which is faster
    assert standing(alpha, cpu) == (pytest.approx(30000 * 0.6 / 16), pytest.approx(60 * 0.6 / 2), 2, False)
    assert standing(alpha, {}) is None


@pytest.mark.parametrize(("factor", "noise", "is_tie"), [(1, 1, True), (1.2, 1, False), (1.2, 30, True)])
def test_cards_that_each_win_a_shape_get_reciprocal_ratios(tmp_path, factor, noise, is_tie):
    for name, rates in {"A": (100, 104), "B": (103 * factor, 100 * factor)}.items():
        rows = [row(f"Sort/radix/n:{n}", 1, rate, noise_percent=noise) for n, rate in enumerate(rates, 1)]
        write(tmp_path / f"{name}.json", rows, device=name, clbench_format="1")
    a, b = (winners(device, "Sort") for device in read_survey([tmp_path]).devices)
    assert standing(a, b).ratio * standing(b, a).ratio == pytest.approx(1)
    assert standing(a, b).is_tie == standing(b, a).is_tie == is_tie


def test_cards_that_took_turns_are_one_device(tmp_path):
    for day, card in enumerate("abcadefg", 1):
        Machine("GPU", card=card, copy=1000 + day).record(tmp_path, commit=f"commit{day}", day=day)
    survey = read_survey([tmp_path])
    assert [(device.title, device.ceilings["copy"].value) for device in survey.devices] == [("GPU", 1008)]
    assert [len(series.points) for series in survey.series] == [8]


@pytest.mark.parametrize(
    ("latest", "best"), [("abc", "c"), ("e", "e"), ("a", "d")], ids=["removed", "renamed", "filtered"]
)
def test_a_row_that_no_longer_exists_is_not_the_best(tmp_path, latest, best):
    for day, variants in enumerate(("abcd", latest), 1):
        rows = [row(f"Sort/{v}/n:8", 8, 2 if v == "e" else ord(v)) for v in variants]
        write(tmp_path / f"{day}.json", rows, device="GPU", commit=f"c{day}", date=f"2026-01-0{day}")
    (device,) = read_survey([tmp_path]).devices
    assert fastest(device.family("Sort")).variant == best
    assert "Sort/d/n:8/manual_time" in device.rows


def test_the_recorded_devices_follow_a_users_card_even_of_the_same_model(tmp_path):
    recorded = read_survey([], reference=True).devices
    assert {"NVIDIA H100 80GB HBM3 · reference", "NVIDIA H200 · reference"} < {d.title for d in recorded}
    mine = Machine("NVIDIA H200").record(tmp_path)
    survey = read_survey([mine], reference=True)
    assert [device.title for device in survey.devices] == ["NVIDIA H200", *(d.title for d in recorded)]
    assert survey.baseline is survey.devices[0]


@pytest.mark.parametrize(
    ("slowed", "commit", "expected"),
    [
        (
            {"Transpose": 1.2},
            "abc1234",
            ["GPU · card 2 is slower than 2 others of its model: Transpose by 20%."],
        ),
        ({"": 1.03}, "abc1234", []),
        ({"": 0.7}, "abc1234", []),  # one fast card does not make two slow ones
        ({"": 1.2}, "other12", []),  # other code says nothing about the card
    ],
)
def test_a_slow_card_is_pointed_out(tmp_path, slowed, commit, expected):
    Machine("GPU", card="0").record(tmp_path / "0")
    Machine("GPU", card="1").record(tmp_path / "1")
    Machine("GPU", card="2", slowed=slowed).record(tmp_path / "2", commit=commit)
    Machine("Lesser GPU", copy=100).record(tmp_path / "3")
    assert [card.sentence for card in read_survey([tmp_path]).slow_cards] == expected


def test_a_small_shape_that_fits_the_cache_is_not_the_best(tmp_path):
    Machine("GPU").record(
        tmp_path, more=[row("Transpose/vector/double/rows:2048/cols:2048", 1, 9000, "GB/s")]
    )
    (device,) = read_survey([tmp_path]).devices
    assert str(fastest(device.family("Transpose")).shape) == "float 8192²"


def test_files_of_another_suite_are_a_column_each(tmp_path):
    files = [write(tmp_path / folder / "out.json", [row("BM_Sort/8", 8, 1)]) for folder in ("gcc", "clang")]
    assert titles(*files) == ["out · gcc", "out · clang"]


@pytest.mark.parametrize(
    ("name", "intensity", "rate"),
    [
        ("Dgemm/register/row/NN/m:1024/n:1024/k:1024", 1024 / 12, 3000),
        ("LU/blocked/n:8192", 8192 / 24, 18000),
        ("Transpose/vector/float/rows:8192/cols:8192", 1 / 8, 2850 / 8),
    ],
)
def test_roofline_places(results, name, intensity, rate):
    measurement = read_survey([results / "alpha"]).devices[0].rows[f"{name}/manual_time"]
    assert roofline.place(measurement) == pytest.approx((intensity, rate))


@pytest.mark.parametrize(
    ("name", "variant", "shape"),
    [
        ("Dgemm/tiled/col/NT/m:1/n:2/k:3/manual_time", "tiled", "col NT 1×2×3"),
        ("Peak/copy/bytes:1073741824/manual_time", "copy", "1 GiB"),
        ("Shuffle/shuffle2/float/in:4/out:8", "shuffle2", "float 4→8"),
        ("BM_Sort<int>/512/real_time/threads:2", "", "512 threads=2"),
        ("", "", ""),
    ],
)
def test_shapes(tmp_path, name, variant, shape):
    (device,) = read_survey([write(tmp_path / "a.json", [{"name": name, "real_time": 1}])]).devices
    assert (device.rows[name].variant, str(device.rows[name].shape)) == (variant, shape)


def test_a_run_of_one_variant_does_not_reorder_the_ladder(tmp_path):
    whole = Machine("GPU").record(tmp_path, commit="old", day=1)
    context = json.loads(whole.read_text())["context"] | {"commit": "new", "date": "2026-04-01"}
    write(tmp_path / "new.json", [row("Transpose/vector/float/rows:256/cols:256", 1, 1, "GB/s")], **context)
    assert families_of(read_survey([tmp_path]).devices)[0].variants == list(TRANSPOSE)


def test_tunables_make_a_column_of_their_own(tmp_path):
    Machine("GPU").record(tmp_path, file="a.json")
    Machine("GPU").record(tmp_path, file="b.json", params="a.cl:TILE=8")
    assert titles(tmp_path) == ["GPU", "GPU · params: a.cl:TILE=8"]
