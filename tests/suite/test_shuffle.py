"""The Shuffle family. Kernels with a planted fault stand in for a driver that gets the built-in wrong."""

import itertools
import re

import pytest
import support

BITS = {
    "char": "uchar",
    "uchar": "uchar",
    "short": "ushort",
    "ushort": "ushort",
    "int": "uint",
    "uint": "uint",
    "long": "ulong",
    "ulong": "ulong",
    "half": "ushort",
    "float": "uint",
    "double": "ulong",
}
WIDTHS = (2, 3, 4, 8, 16)
SHARED = "shuffle/shuffle.cl"
TIMED = "shuffle/timed.cl"


def grid(built_in, element):
    return {f"Shuffle/{built_in}/{element}/in:{i}/out:{o}" for i, o in itertools.product(WIDTHS, WIDTHS)}


def listed(clbench, *flags):
    return support.list_names(clbench, "--benchmark_filter=Shuffle", *flags)


def failures(done):
    """The report on each case that failed a check, by name."""
    return dict(re.findall(r"^FAILED (\S+)\n((?: {4}.*\n)+)", done.stdout, re.MULTILINE))


def vectors(report):
    """The columns of a mismatch's table, by title."""
    _, header, *rows = report.splitlines()
    titles = re.split(r" {2,}", header.strip())
    columns = zip(*(row.split() for row in rows), strict=True)
    return {
        title: [int(cell, 16) for cell in cells if cell != "-"]
        for title, cells in zip(titles, columns, strict=True)
    }


@pytest.mark.parametrize("flag", ["--check", "--full"])
def test_the_sweep_has_each_of_the_550_cases_once(clbench, flag):
    names = listed(clbench, flag)
    assert len(names) == 550
    assert set(names) == set().union(*(grid(b, t) for b in ("shuffle", "shuffle2") for t in BITS))


def test_the_default_is_a_subset_with_a_whole_grid(clbench):
    names = set(listed(clbench))
    assert grid("shuffle", "float") < names < set(listed(clbench, "--full"))
    assert any("/shuffle2/" in name for name in names)


def test_every_pair_of_widths_conforms_at_every_element_size(clbench):
    done = support.check(clbench, "Shuffle/(shuffle/(ushort|float)|shuffle2/(char|long))/")
    assert (done.passed, done.failed, done.skipped) == (100, 0, 0)


def test_one_compile_serves_25_checks(clbench, tmp_path):
    assert support.check(clbench, "Shuffle/shuffle/float/", f"--dump-binaries={tmp_path}").passed == 25
    assert len(list(tmp_path.glob("shuffle*.bin"))) == 1


def test_a_mismatch_shows_input_mask_expected_and_actual(clbench, tmp_path):
    swapped = support.mutate(tmp_path, SHARED, "shuffle2(x, y, mask)", "shuffle2(y, x, mask)")
    reports = failures(support.check(clbench, "Shuffle/shuffle2/char/", swapped, status=1))
    assert set(reports) == grid("shuffle2", "char")
    for name, report in reports.items():
        width_in, width_out = map(int, re.findall(r":(\d+)", name))
        shown = vectors(report)
        x, y, mask = shown["input x"], shown["input y"], shown["mask"]
        assert (len(x), len(y), len(mask)) == (width_in, width_in, width_out)
        assert len(set(x + y)) == 2 * width_in
        # Width 3 is the 4-wide built-in, so y starts at index 4 and indexes 3 and 7 select nothing.
        gap = [None] if width_in == 3 else []
        right, wrong = x + gap + y + gap, y + gap + x + gap
        assert shown["expected"] == [right[index % len(right)] for index in mask]
        assert shown["actual"] == [wrong[index % len(wrong)] for index in mask]


@pytest.mark.parametrize(
    "faulty_mask",
    ["min(mask, (BITS)(vec_step(x) - 1))", "mask ^ (mask >> 63)"],
    ids=["clamps instead of wrapping", "heeds the top bit"],
)
def test_masks_go_out_of_range(clbench, tmp_path, faulty_mask):
    """Both faults leave every mask that is in range alone."""
    faulty = support.mutate(tmp_path, SHARED, "shuffle(x, mask)", f"shuffle(x, {faulty_mask})")
    done = support.check(clbench, "Shuffle/shuffle/ulong/", faulty, status=1)
    assert set(failures(done)) == grid("shuffle", "ulong")


def test_width_3_never_selects_the_fourth_lane(clbench, tmp_path):
    junk = support.mutate(tmp_path, SHARED, "+ 2], (BITS)0)", "+ 2], (BITS)0x5B)")
    assert support.check(clbench, "Shuffle/shuffle2/char/", junk).passed == 25
    timed = support.measure(clbench, "Shuffle/shuffle2/char/in:3/out:(3|16)/", junk)
    assert [row["GB/s"] > 0 for row in timed.rows] == [True, True]


def test_width_3_is_labelled(clbench):
    result = support.measure(clbench, "Shuffle/shuffle/float/in:(3|4)/out:(3|4)/")
    labelled = {name for name, row in zip(result.names, result.rows, strict=True) if "label" in row}
    assert labelled == set(result.names) - {"Shuffle/shuffle/float/in:4/out:4"}
    assert "4-wide built-in" in result.row("in:3/out:4")["label"]


def test_the_rate_counts_the_bytes_that_the_shuffles_return(clbench):
    flags = ("--device=cpu", "--build-options=-DHOST_CHAIN_LANES=808 -DCHAINS=3")
    row = support.measure(clbench, "Shuffle/shuffle2/double/in:16/out:8/", *flags).row()
    chains, steps, result_bytes = 2048, 101, 8 * 8
    assert row["time_unit"] == "ns"
    assert row["GB/s"] * row["real_time"] == pytest.approx(chains * steps * result_bytes)
    assert "peak_percent" not in row


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (SHARED, "shuffle(x, mask)", "shuffle(x, mask & (BITS)7)"),
        (TIMED, "step < steps", "step < steps - 2"),
        (TIMED, "first + c < chains", "first + c < chains - 1"),
    ],
    ids=["a wrong shuffle", "too few steps", "too few chains"],
)
def test_a_timed_row_is_verified(clbench, tmp_path, file, old, new):
    faulty = support.mutate(tmp_path, file, old, new)
    row = support.measure(clbench, "Shuffle/shuffle/uchar/in:16/out:4/", faulty, status=1).row()
    assert "wrong result" in row["error_message"]
    assert "GB/s" not in row


def test_a_missing_overload_fails_only_the_cases_that_call_it(clbench, tmp_path):
    call = "#define BUILT_IN(x, y, mask) shuffle(x, mask)"
    exists = "struct { char lacking[vec_step(x) == 8 && vec_step(mask) == 2 ? -1 : 1]; }"
    faulty = support.mutate(
        tmp_path,
        SHARED,
        call,
        call.replace("shuffle(x, mask)", f"((void)sizeof({exists}), shuffle(x, mask))"),
    )
    reports = failures(support.check(clbench, "Shuffle/shuffle/uchar/in:8/out:[23]/", faulty, status=1))
    assert list(reports) == ["Shuffle/shuffle/uchar/in:8/out:2"]
    assert "negative size" in " ".join(reports["Shuffle/shuffle/uchar/in:8/out:2"].split())
    timed = support.measure(clbench, "Shuffle/shuffle/uchar/in:8/out:[23]/", faulty, status=1)
    assert [row.get("verified") for row in timed.rows] == [None, True]


def test_a_log_is_shown_once_though_each_case_is_built_alone(clbench, tmp_path):
    faulty = support.mutate(tmp_path, SHARED, "#define PADDED_2 2", "#define PADDED_2 2\n#error broken")
    done = support.check(clbench, "Shuffle/shuffle/uchar/in:8/out:[234]/", faulty, status=1)
    assert (done.failed, done.stdout.count("broken")) == (3, 1)


@pytest.mark.parametrize(("element", "extension"), [("half", "cl_khr_fp16"), ("double", "cl_khr_fp64")])
def test_a_missing_type_is_skipped_with_a_reason(clbench, probes, element, extension):
    without = {"LD_PRELOAD": probes.shim, "SHIM_HIDE": extension}
    done = support.check(clbench, f"Shuffle/.*/{element}/", env=without, status=2)
    assert (done.passed, done.failed, done.skipped) == (0, 0, 50)
    assert extension in done.stdout
    row = support.measure(clbench, f"Shuffle/shuffle/{element}/in:4/out:4/", env=without).row()
    assert extension in row["skip_message"]


@pytest.mark.parametrize("inputs", [1, 2])
@pytest.mark.parametrize(("file", "width"), [("conformance.cl", None), *(("timed.cl", w) for w in WIDTHS)])
def test_half_compiles_to_calls_of_the_half_built_ins(inputs, file, width):
    defines = ["-DTYPE=half", "-DBITS=ushort", f"-DINPUTS={inputs}", f"-DIN={width}"]
    defines += ["-DDEVICE_CPU=0", "-DDEVICE_MAX_GROUP=256"]
    language = ["-x", "cl", "-cl-std=CL1.2", "-target", "spir64", "-Wall", "-Werror", f"-I{support.KERNELS}"]
    to_llvm = ["-O0", "-S", "-emit-llvm", "-o", "-"]
    done = support.run("clang", *language, *to_llvm, *defines, support.KERNELS / "shuffle" / file)
    name = "7shuffle" if inputs == 1 else "8shuffle2"
    calls = re.findall(rf"call .*<(\d+) x half> @_Z{name}Dv(\d+)_Dh", done.stdout)
    padded = [4 if w == 3 else w for w in WIDTHS]
    wanted = itertools.product(padded, [padded[WIDTHS.index(width)]] if width else padded)
    assert sorted((int(out), int(source)) for out, source in calls) == sorted(wanted)


def test_a_small_simulated_device_finds_no_fault(clbench, tmp_path):
    """On a narrow type: with 64-bit lanes, Oclgrind takes out-of-range masks for uninitialised data."""
    log = tmp_path / "oclgrind.log"
    limits = ["--max-wgsize", "64", "--local-mem-size", "16384"]
    simulator = ["oclgrind", *limits, "--data-races", "--uninitialized", "--check-api", "--log", log]
    assert support.check(clbench, "Shuffle/shuffle2/short/", under=simulator).passed == 25
    assert log.read_text() == ""
