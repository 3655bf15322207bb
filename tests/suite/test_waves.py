"""A GPU's tiles, and the cutting of its last wave of them along k. Oclgrind stands in for the GPU."""

import json

import pytest
import support

pytestmark = pytest.mark.system_packages

EMULATE = "--build-options=-DEMULATE_PTX"
THREE_PARTS = "--param=dgemm/split.cl:HOST_PARTS=3"


def gpu(units, *flags):
    sizes = ("--local-mem-size", "250000", "--global-mem-size", "4000000000")
    return ("oclgrind", *sizes, "--compute-units", units, *flags)


def labels(clbench, units, sizes, *flags, variant="Dgemm/tensor"):
    listed = support.describe(clbench, variant, f"--size={sizes}", EMULATE, *flags, under=gpu(units))
    assert not any("skip_message" in row for row in listed.rows)
    return [row.get("label", "") for row in listed.rows]


@pytest.mark.parametrize(
    ("variant", "cases", "size", "units", "label"),
    [
        ("Dgemm/register", "row/NN.*beta:1.5|row/TT.*offset:3", "34x66x34", 4, "32x32, 2 of 6 in 3 parts"),
        ("Sgemm/register", "row/NT.*beta:1.5|row/TN.*offset:3", "18x130x34", 2, "32x32, 1 of 5 in 3 parts"),
        ("Dgemm/tensor", "row/TN.*beta:1.5|row/NT.*offset:3", "6x6x19", 2, "16x32, 1 of 1 in 2 parts"),
    ],
)
def test_whole_tiles_and_parts_make_up_the_product(clbench, tmp_path, variant, cases, size, units, label):
    assert labels(clbench, units, size, THREE_PARTS, variant=variant) == [f"tiles of {label}"]
    flags = (f"--size={size}", EMULATE, THREE_PARTS)
    under = gpu(units, "--log", tmp_path / "log")
    assert support.check(clbench, f"{variant}/({cases})", *flags, under=under).passed == 2
    assert (tmp_path / "log").read_text() == ""


def test_a_part_that_is_left_out_fails(clbench, tmp_path):
    flag = support.mutate(tmp_path, "dgemm/split.cl", "part < count;", "part < count - 1;")
    flags = ("--size=8x8x33", THREE_PARTS, flag)
    assert (
        support.check(clbench, "Dgemm/register/row/NN.*offset:2", *flags, under=gpu(2), status=1).failed == 1
    )


def test_only_a_last_wave_that_leaves_units_idle_is_cut(clbench):
    assert labels(clbench, 132, "256,1024,2048,1536,128x128x65536") == [
        "tiles of 16x32",
        "",
        "",
        "tiles of 128x64, 24 of 288 in 5 parts",
        "tiles of 64x64, 4 of 4 in 33 parts",
    ]
    assert labels(clbench, 144, "1536") == [""]


def test_beside_whole_tiles_the_parts_make_one_wave_at_most(clbench):
    assert labels(clbench, 132, "1900") == ["tiles of 128x64, 54 of 450 in 2 parts"]


def test_one_part_turns_the_cutting_off(clbench):
    assert labels(clbench, 132, "1536", "--param=dgemm/split.cl:HOST_PARTS=1") == [""]


def test_a_product_with_few_rows_gets_wide_tiles(clbench):
    assert labels(clbench, 132, "64x33792x2048,33792x64x2048") == ["tiles of 64x128", ""]


def test_a_small_product_is_spread_over_the_units_and_not_cut(clbench):
    sizes = "256,512,128x128x1024"
    expected = ["tiles of 16x32", "", "tiles of 32x32, 16 of 16 in 16 parts"]
    assert labels(clbench, 132, sizes, variant="Dgemm/register") == expected


def test_the_smallest_tile_gives_the_product(clbench, tmp_path):
    assert labels(clbench, 8, "18x34x19", variant="Dgemm/register") == ["tiles of 16x32"]
    rows = "Dgemm/register/row/(NN.*beta:1.5|TT.*offset:3)"
    under = gpu(8, "--data-races", "--log", tmp_path / "log")
    assert support.check(clbench, rows, "--size=18x34x19", under=under).passed == 2
    assert (tmp_path / "log").read_text() == ""


def test_a_wide_tile_gives_the_product(clbench):
    assert labels(clbench, 1, "30x62x66") == ["tiles of 32x64"]
    rows = "Dgemm/tensor/row/(NN.*beta:1.5|TT.*offset:3)"
    assert support.check(clbench, rows, "--size=30x62x66", EMULATE, under=gpu(1)).passed == 2


def test_a_thin_product_gets_a_small_tile_on_each_unit_and_no_second_launch(clbench):
    assert labels(clbench, 132, "24x3336x1432,48x2000x1200,16x4096x4096") == ["", "", "tiles of 16x32"]


@pytest.mark.parametrize(
    ("size", "ring"),
    [
        ("14x30x130", {"TILE_Y": 16, "TILE_X": 32, "DEPTH": 64, "STAGES": 4}),
        ("30x14x130", {"TILE_Y": 32, "TILE_X": 16, "DEPTH": 64, "STAGES": 4}),
        ("18x18x130", {"TILE_Y": 32, "TILE_X": 32, "DEPTH": 16, "STAGES": 8}),
        ("18x34x130", {"TILE_Y": 32, "TILE_X": 64, "DEPTH": 32, "STAGES": 4}),
    ],
)
def test_a_small_tile_that_is_alone_gives_the_product_through_a_long_ring(clbench, size, ring):
    flags = (f"--size={size}", EMULATE)
    listing = ("--benchmark_filter=Dgemm/tensor", "--list-tunables", "--benchmark_format=json")
    (row,) = json.loads(support.run(clbench, *listing, *flags, under=gpu(1)).stdout)["cases"]
    assert {each["name"]: each["value"] for each in row["tunables"] if each["name"] in ring} == ring
    rows = "Dgemm/tensor/row/(NN.*beta:1.5|TT.*offset:3)"
    assert support.check(clbench, rows, *flags, under=gpu(1)).passed == 2


def test_a_thin_product_of_floats_gets_a_thin_tile_and_parts_that_fill_the_units(clbench):
    assert labels(clbench, 132, "12x4200x600,11x6740x1026,4000x32x800", variant="Sgemm/register") == [
        "tiles of 16x64, 66 of 66 in 4 parts",
        "tiles of 16x128, 53 of 53 in 7 parts",
        "tiles of 64x32, 63 of 63 in 4 parts",
    ]


@pytest.mark.parametrize(
    ("size", "tile", "case"), [("12x56x24", "16x64", "TT.*offset:3"), ("12x248x40", "16x128", "NN.*beta:1.5")]
)
def test_a_flat_tile_gives_the_product(clbench, tmp_path, size, tile, case):
    rows = f"Sgemm/register/row/{case}"
    under = gpu(1, "--data-races", "--log", tmp_path / "log")
    assert labels(clbench, 1, size, variant="Sgemm/register") == [f"tiles of {tile}"]
    assert support.check(clbench, rows, f"--size={size}", under=under).passed == 1
    assert (tmp_path / "log").read_text() == ""
