import pytest
import support

CPU = "--device=cpu"


def test_every_variant_on_awkward_shapes_and_offsets(clbench):
    names = support.list_names(clbench, CPU, "--check", "--benchmark_filter=Transpose")
    assert {name.split("/")[1] for name in names} >= {
        "naive",
        "tiled",
        "tiled_unpadded",
        "vector",
        "cpu",
        "clblast",
    }
    assert "Transpose/vector/double/rows:1/cols:1/in_offset:16/out_offset:5" in names
    assert support.check(clbench, "Transpose", CPU).passed == len(names)


def test_the_vector_kernel_across_its_tiles(clbench):
    """Heights that end inside, at and just past the part that slides."""
    sizes = "--size=57x64,63x128,64x65,65x64,127x70,128x128,129x3"
    assert support.check(clbench, "Transpose/vector", CPU, sizes).passed == 42


def test_the_cpu_kernel_across_its_tiles(clbench):
    """Heights that end at, just past and well past the edge of a tile."""
    assert support.check(clbench, "Transpose/cpu", CPU, "--size=256x1030,257x40,512x33,531x1024").passed == 24


@pytest.mark.system_packages
@pytest.mark.parametrize(("narrow", "lines"), [(0, 1), (1, 2), (1, 4)])
def test_the_cpu_kernel_for_registers_of_either_width(clbench, tmp_path, narrow, lines):
    oclgrind = ("oclgrind", "--log", tmp_path / "log")
    flag = support.mutate(tmp_path, "transpose/cpu.cl", "DEVICE_CPU && DEVICE_VECTOR_BYTES < 64", str(narrow))
    tiles = (f"--param=transpose/cpu.cl:{value}" for value in ("TILE_X=32", "TILE_Y=64", f"LINES={lines}"))
    done = support.check(clbench, "Transpose/cpu/float", "--size=128x16,149x35", flag, *tiles, under=oclgrind)
    assert (done.passed, (tmp_path / "log").read_text()) == (6, "")


def test_only_a_long_and_thin_matrix_takes_the_thin_path(clbench):
    sizes = "--size=2x1024,5000x40,2x1023,64x5000"
    cases = support.measure(clbench, "Transpose/vector/float", CPU, sizes).rows
    assert [case.get("label", "") for case in cases] == ["thin path", "thin path", "", ""]


@pytest.mark.system_packages
def test_the_thin_path_as_a_gpu_shapes_it(clbench, tmp_path):
    """Lengths that end at a tile's edge, and inside and past the halo that follows it."""
    oclgrind = ("oclgrind", "--data-races", "--log", tmp_path / "log")
    done = support.check(clbench, "Transpose/vector/float", "--size=2048x2,2051x2,2x2057", under=oclgrind)
    assert (done.passed, (tmp_path / "log").read_text()) == (9, "")


@pytest.mark.parametrize(("real", "size"), [("float", 4), ("double", 8)])
def test_bytes_are_those_read_plus_those_written(clbench, real, size):
    row = support.measure(clbench, f"Transpose/tiled/{real}", CPU, "--size=100x37").row()
    assert row["name"] == f"Transpose/tiled/{real}/rows:100/cols:37/manual_time"
    assert row["GB/s"] * row["real_time"] == pytest.approx(2 * 100 * 37 * size)


def test_a_copy_is_no_transpose(clbench, tmp_path):
    flag = support.mutate(tmp_path, "transpose/naive.cl", "col * rows + row]", "row * cols + col]")
    done = support.check(clbench, "Transpose/naive/float", CPU, "--size=8", flag, status=1)
    assert done.failed == 3
    assert "out[0][1] is" in done.stdout


def test_an_ignored_offset_fails(clbench, tmp_path):
    flag = support.mutate(tmp_path, "transpose/naive.cl", "out[out_offset + ", "out[")
    done = support.check(clbench, "Transpose/naive/float", CPU, "--size=8", flag, status=1)
    assert (done.passed, done.failed) == (1, 2)
    assert "before its offset" in done.stdout


def test_clblast_is_skipped_past_its_indexes(clbench):
    done = support.check(clbench, "Transpose/clblast/float", CPU, "--size=46341", status=2)
    assert done.skipped == 3
    assert "cannot index 2^31" in done.stdout


def test_the_default_shapes(clbench):
    default = support.list_names(clbench, CPU, "--benchmark_filter=Transpose/vector/float")
    assert [name.split("/", 3)[3] for name in default] == ["rows:2048/cols:2048", "rows:2047/cols:2049"]
    assert support.list_names(clbench, CPU, "--benchmark_filter=Transpose/vector/float/rows:16384")
