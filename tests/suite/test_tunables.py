"""The kernels' tunables: each is declared and documented, refuses wrong settings, and works otherwise."""

import itertools
import re

import pytest
import support

CPU = "--device=cpu"
SOURCES = {
    path.relative_to(support.KERNELS).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted(support.KERNELS.glob("*/*.cl"))
}
# (file, name): the values that it suggests
TUNABLES = {
    (file, name): [int(value) for value in values.split()]
    for file, source in SOURCES.items()
    for name, values in re.findall(r"^#ifndef (\w+)  // tunable:((?: \d+)+)$", source, re.M)
}

# What the host defines, for a plain problem on an H100.
H100 = "DEVICE_CPU=0 DEVICE_MAX_GROUP=1024 DEVICE_LOCAL_BYTES=49152 DEVICE_VECTOR_BYTES=8 DEVICE_NVIDIA_SM=90"
PROBLEM = "REAL_BYTES=4 TRANS_A=0 TRANS_B=0 ALIGNED=1 WANTED_Y=128 WANTED_X=128 FIELDS=3"
TILES = list(itertools.product((32, 64, 128), repeat=2))


def refusal(file, settings):
    """The first #error that `file` raises with "NAME=VALUE ...", or "". It takes only the preprocessor."""
    macros = dict(word.split("=") for word in f"{H100} {PROBLEM} {settings}".split())
    defines = [f"-D{name}={value}" for name, value in macros.items()]
    source = support.KERNELS / file
    done = support.run("clang", "-E", "-x", "c", f"-I{support.KERNELS}", *defines, source, status=None)
    if done.returncode == 0:
        return ""
    assert "division by zero" not in done.stderr
    return re.search(r'error: "(.*)"', done.stderr)[1]


def params(file, settings):
    return [f"--param={file}:{setting}" for setting in settings.split()]


def test_every_macro_that_can_be_overridden_is_declared():
    overridable = {
        (file, name)
        for file, source in SOURCES.items()
        for name in re.findall(r"^#ifndef (\w+).*\n#define \1 ", source, re.M)
    }
    assert ("dgemm/register.cl", "DEPTH") in overridable
    assert overridable == set(TUNABLES)


def test_the_docs_set_only_declared_tunables():
    docs = "\n".join(path.read_text(encoding="utf-8") for path in (support.ROOT / "docs").glob("*.md"))
    used = {(file, name) for file, name in re.findall(r"--param=(\S+\.cl):(\w+)", docs) if file in SOURCES}
    assert used
    assert used <= set(TUNABLES)


@pytest.mark.parametrize(("file", "name"), TUNABLES)
def test_each_tunable_is_limited_at_both_ends_by_name(file, name):
    too_small = [-1] if name in ("PADDING", "PATIENCE", "HOST_PARTS") else [-32, 0]
    for value in (*too_small, 2**32):
        assert name in refusal(file, f"{name}={value}"), value


@pytest.mark.parametrize(("file", "name"), TUNABLES)
def test_each_suggested_value_is_legal_alone_or_with_one_more(file, name):
    companions = [
        f"{other}={value}"
        for (home, other), values in TUNABLES.items()
        if home == file and other != name
        for value in values
    ]
    for value in TUNABLES[file, name]:
        assert any(not refusal(file, f"{name}={value} {more}") for more in ("", *companions)), value


def test_the_defaults_are_legal_on_the_smallest_device_and_at_every_tile_size():
    small = "DEVICE_MAX_GROUP=64 DEVICE_LOCAL_BYTES=16384 DEVICE_NVIDIA_SM=0"
    for file in {file for file, _ in TUNABLES} | {"lu/strips.cl"}:
        assert refusal(file, small) == "", file
    forms = ("ALIGNED=1", "ALIGNED=0 TRANS_A=1 TRANS_B=1", "ALIGNED=1 TRANS_A=1 DEVICE_NVIDIA_SM=0")
    files = ("dgemm/register.cl", "dgemm/tensor.cl", "sgemm/register.cl")
    for file, form, (rows, columns) in itertools.product(files, forms, TILES):
        assert refusal(file, f"{form} WANTED_Y={rows} WANTED_X={columns}") == "", (file, form, rows, columns)


@pytest.mark.parametrize(
    ("file", "settings", "reason"),
    [
        ("transpose/vector.cl", "TILE_X=34", "16-byte vectors"),
        ("transpose/vector.cl", "TILE_Y=36", "32-byte sectors"),
        ("transpose/cpu.cl", "TILE_Y=24", "64-byte lines"),
        ("transpose/cpu.cl", "TILE_Y=48 LINES=2", "that many lines"),
        ("dgemm/cpu.cl", "TILE_X=24 DEVICE_VECTOR_BYTES=64", "two vectors"),
        ("dgemm/register.cl", "DEPTH=12", "whole rows"),
        ("dgemm/register.cl", "DEPTH=2", "evenly"),
        ("dgemm/register.cl", "DEPTH=7", "DEPTH must be even"),
        ("dgemm/register.cl", "BLOCK_ROWS=3", "BLOCK_ROWS must be even"),
        ("dgemm/register.cl", "BLOCK_PAIRS=8", "8 wide"),
        ("dgemm/register.cl", "TILE_Y=8 TILE_X=128", "4 * BLOCK_ROWS"),
        ("dgemm/tensor.cl", "DEPTH=12", "2 * MMA_K"),
        ("dgemm/tensor.cl", "MMA_K=16", "2 * MMA_K"),
        ("dgemm/tensor.cl", "MMA_K=4 DEPTH=8", "multiples of 16"),
        ("dgemm/tensor.cl", "STAGES=1", "one buffer fills"),
        ("dgemm/tensor.cl", "WARP_Y=24", "multiple of 16"),
        ("dgemm/tensor.cl", "WARP_X=24 TILE_X=96", "8 or a multiple of 16"),
        ("dgemm/tensor.cl", "TILE_Y=96", "multiple of WARP_Y"),
        ("dgemm/tensor.cl", "TILE_X=96", "evenly"),
        (
            "dgemm/tensor.cl",
            "TILE_Y=48 TILE_X=32 DEPTH=48 TRANS_A=1 ALIGNED=0 WANTED_Y=64 WANTED_X=32",
            "row pairs",
        ),
        ("lu/strips_cpu.cl", "TILE_STRIP=33", "even"),
        ("lu/strips.cl", "TILE_STRIP=8", "on a GPU"),
        ("lu/strips.cl", "TILE_STRIP=48", "on a GPU"),
        ("lu/pivot_short.cl", "HOST_SHORT=48", "whole warps"),
        ("lu/pivot_team.cl", "ITEMS=80 TILE_TEAM=80", "whole warps"),
        ("lu/pivot_team.cl", "TILE_TEAM=96", "must divide ITEMS"),
        ("lu/pivot_team.cl", "TILE_TEAM=32 ITEMS=32", "at least two"),
        ("lu/pivot_team.cl", "TILE_TEAM=16 ITEMS=32", "at least TILE_STRIP"),
        ("lu/pivot_team.cl", "ITEMS=384", "evenly"),
        ("lu/pivot_team.cl", "TILE_STRIP=48", "whole warps"),
    ],
)
def test_a_setting_that_would_give_a_wrong_result_is_refused(file, settings, reason):
    assert reason in refusal(file, settings)


def test_a_refused_setting_skips_its_own_rows_with_the_reason(clbench):
    flags = (CPU, "--size=9", *params("dgemm/register.cl", "DEPTH=12"))
    done = support.check(clbench, "Dgemm/(naive|register)/row/NN.*offset:2", *flags, status=2)
    assert (done.passed, done.skipped) == (1, 1)
    assert "cannot share DEPTH" in done.stdout


# Oclgrind compiles at once, takes a GPU's path, and sees an access that strays outside an array.
@pytest.mark.system_packages
@pytest.mark.parametrize(
    ("rows", "size", "file", "settings"),
    [
        ("Transpose/tiled/float", "23x17", "transpose/tiled.cl", "TILE_X=11 PADDING=3"),
        ("Transpose/vector/float", "56x28", "transpose/vector.cl", "TILE_X=12 TILE_Y=24 ITEMS=7"),
        ("Transpose/vector/float", "41x30", "transpose/vector.cl", "TILE_X=12 TILE_Y=8 ITEMS=8 BAND=4"),
        ("Transpose/vector/float", "5x1029", "transpose/thin.cl", "LEAST_BYTES=700 STEP_BYTES=96 ITEMS=35"),
        ("Dgemm/coarse/row/TN.*offset:3", "50x25x6", "dgemm/coarse.cl", "BLOCK=3 DEPTH=5"),
        ("Transpose/cpu/double", "51x25", "transpose/cpu.cl", "TILE_X=19 TILE_Y=24"),
        ("Dgemm/cpu/row/NN.*offset:2", "15x30x9", "dgemm/cpu.cl", "TILE_X=24 TILE_Y=7 DEPTH=5"),
        (
            "Dgemm/register/row/NT.*offset:2",
            "26x50x14",
            "dgemm/register.cl",
            "TILE_Y=24 TILE_X=48 DEPTH=12 BLOCK_ROWS=4 BLOCK_PAIRS=3",
        ),
        ("Dgemm/register/row/NN.*offset:2", "70x34x4", "dgemm/blocks.cl", "BAND=40"),
        (
            "Dgemm/tensor/row/TN.*offset:3",
            "46x14x50",
            "dgemm/tensor.cl",
            "TILE_Y=48 TILE_X=16 WARP_Y=16 WARP_X=8 DEPTH=24 STAGES=2",
        ),
        ("LU/blocked/", "35", "lu/tiles.cl", "TILE_STRIP=16 HOST_PANEL=20"),
        ("LU/pivoted/", "12", "lu/pivot.cl", "ITEMS=15 HOST_BAND=7"),
    ],
)
def test_an_odd_but_legal_setting_verifies(clbench, tmp_path, rows, size, file, settings):
    log = tmp_path / "log"
    oclgrind = ("oclgrind", "--local-mem-size", "100000", "--log", log)
    flags = (f"--size={size}", "--build-options=-DEMULATE_PTX", *params(file, settings))
    done = support.check(clbench, rows, *flags, under=oclgrind)
    assert done.passed > 0
    assert done.skipped == 0
    assert log.read_text() == ""
