"""--kernel-dir, the build options, and saved binaries."""

import pytest
import support

TWICE = "probe/twice.cl"


def test_the_launch_follows_an_edited_tile(probes):
    for tile in (1, 7):  # too few groups would leave a part undone
        flag = support.mutate(probes.scratch / str(tile), TWICE, "TILE_X 4", f"TILE_X {tile}", probes.kernels)
        assert probes.measure("Twice", flag).row()["label"] == f"tile {tile}"


def test_a_real_kernels_tile_and_work_group_can_be_edited(clbench, tmp_path):
    flag = support.mutate(tmp_path, "transpose/tiled.cl", "#define TILE_X 32", "#define TILE_X 8")
    assert support.check(clbench, "Transpose/tiled/float", flag, "--size=67x132").passed > 0


def test_a_work_group_past_the_devices_limit_is_skipped(probes):
    flag = probes.mutate("reqd_work_group_size(1, 1, 1)", "reqd_work_group_size(1024, 1024, 1)", TWICE)
    assert "work-groups of 1048576 work-items" in probes.measure("Twice", flag).row()["skip_message"]


def test_a_file_can_include_a_new_one_and_a_stray_one_is_pointed_out(probes):
    flag = probes.mutate("#ifndef TILE_X", '#include "mine/tile.cl"\n#ifndef TILE_X', TWICE)
    folder = probes.scratch / "kernels" / "mine"
    folder.mkdir()
    (folder / "tile.cl").write_text("#define TILE_X 5\r\n", encoding="utf-16")
    (folder / "stray.cl").write_text("")
    done = probes.run("Twice", flag, *support.QUICK)
    assert "tile 5" in done.stdout
    assert done.stderr == "probes: --kernel-dir: mine/stray.cl replaces no kernel and is not used\n"


def test_build_options_add_up_and_are_recorded(probes, tmp_path):
    file = tmp_path / "options"
    file.write_text("# a comment\n-DBASE=2\n\n-DMORE=1\n")
    flags = (
        "--build-options=-DTILE_X=ALL",
        "--build_options=-DALL=(BASE+MORE)",
        f"--build-options-file={file}",
    )
    result = probes.measure("Twice", *flags)
    assert result.row()["label"] == "tile 3"
    assert result.context["build_options"] == "-DBASE=2 -DMORE=1 -DTILE_X=ALL -DALL=(BASE+MORE)"


def test_build_options_leave_the_harnesss_kernels_alone(probes):
    assert probes.measure("Copy", "--build-options=-Dsteps=0").row()["GB/s"] > 0


@pytest.fixture
def binaries(probes):
    folder = probes.scratch / "binaries"
    probes.measure("Copy", f"--dump-binaries={folder}")
    return folder


def test_saved_binaries_run_without_compiling(probes, binaries):
    calls = probes.calls("Copy", f"--load-binaries={binaries}", *support.QUICK)
    assert "launch copy" in calls
    assert [call for call in calls if call.startswith("compile")] == []


@pytest.mark.parametrize(
    ("suffix", "damage", "message"),
    [
        (".bin", lambda data: data[: len(data) // 2], "is corrupt"),
        (".id", lambda data: data.splitlines()[0] + b"\nAnother card\n", "was compiled for Another card"),
    ],
    ids=["corrupt", "foreign"],
)
def test_a_bad_binary_is_refused_before_the_driver_sees_it(probes, binaries, suffix, damage, message):
    (file,) = binaries.glob(f"probe-copy-*{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    done = probes.run("Copy", f"--load-binaries={binaries}", status=2)
    assert message in done.stderr
    assert file.name.removesuffix(".id") in done.stderr


def test_a_binary_of_other_options_is_not_used(probes, binaries):
    done = probes.run("Copy", f"--load-binaries={binaries}", "--build-options=-DX", "--cache=warm", status=2)
    assert "has no binary of probe/copy.cl" in done.stderr


def test_a_binary_missing_mid_run_keeps_the_finished_rows(probes, binaries, tmp_path):
    out = tmp_path / "out.json"
    shown = probes.measure(
        "Copy|Twice|Last", f"--load-binaries={binaries}", f"--benchmark_out={out}", status=2
    )
    assert shown.names == support.Result.parse(out.read_text()).names == ["Copy/n:1000"]


def test_a_param_sets_one_files_tunable_and_beats_an_option(probes):
    flags = (f"--param={TWICE}:TILE_X=9", f"--param={TWICE}:TILE_X=7", "--build-options=-DTILE_X=3")
    result = probes.measure("Copy|Twice", *flags)
    assert result.row("Twice")["label"] == "tile 7"
    assert result.context["params"] == f"{TWICE}:TILE_X=7"
    assert [row["commands"][0]["options"] for row in result.rows] == [
        "-DTILE_X=3",
        f"-DTILE_X=3 {TWICE}:TILE_X=7",
    ]
    assert "reached none" in probes.run("Copy", flags[0], *support.QUICK).stderr


def test_a_param_that_the_kernel_refuses_is_a_skip_and_a_broken_kernel_still_fails(probes):
    flag = f"--param={TWICE}:TILE_X=0"
    message = probes.measure("Twice", flag, status=2).row()["skip_message"]
    assert message == f"cannot run with {TWICE}:TILE_X=0: TILE_X must be at least 1"
    broken = probes.mutate("*= 2", "*= two", TWICE)
    assert "two" in probes.measure("Twice", flag, broken, status=1).row()["error_message"]


def test_a_define_that_no_kernel_mentions_is_pointed_out(probes):
    done = probes.run("Twice", "--describe", "--build-options=-DTILE_x=8 -D TILE_X=ALL -DALL=2")
    assert done.stderr == "probes: --build-options: no kernel file mentions TILE_x; did you mean TILE_X?\n"


def test_options_never_reach_the_timing_of_a_ceiling(probes):
    result = probes.measure("Claim/(ceiling|half)", "--build-options=-Dcopy=renamed", status=1)
    assert "ceiling.probe" in result.context
    assert result.row("ceiling")["commands"][0]["options"] == ""
    assert "no kernel named copy" in result.row("half")["error_message"]


def test_a_kernels_hash_is_the_same_from_any_editor(probes, tmp_path):
    (tmp_path / "probe").mkdir()
    (tmp_path / TWICE).write_text((probes.kernels / TWICE).read_text(), encoding="utf-16", newline="\r\n")
    on_disk = probes.describe("Twice", f"--kernel-dir={tmp_path}").context
    assert on_disk[f"kernel.{TWICE}"] == probes.describe("Twice").context[f"kernel.{TWICE}"]
