"""--params, --list-tunables, `tune` and `ab`'s flags for one side, with a user's program on the CPU."""

import json
from pathlib import Path

import pytest
import support

TWICE = "probe/twice.cl"
SIZES = "--size=1000,2000"
# The default is some thousand times slower than the rest, which no load on the machine can hide.
COPY = """
#ifndef MODE  // tunable: 0 1 2 3 4
#define MODE 0
#endif
#if MODE == 4
#error "no such MODE"
#endif
kernel void copy(global float* in, global float* out, ulong n) {
  const size_t i = get_global_id(0);
  if (i >= n || (MODE == 2 && n % 2 == 1)) return;
  for (volatile int step = MODE == 0 ? 20000 : MODE == 1 ? 100 : 0; step > 0; --step) {}
  out[MODE == 3 ? 1UL << 44 : i] = in[i];
}
"""


@pytest.fixture(scope="module")
def program(clbench):
    return clbench.parent / "tests" / "harness" / "probes"


@pytest.fixture(scope="module")
def twice(program):
    """What --list-tunables says of that row, and of the device."""
    return listing(program, "Twice")


def listing(program, name_filter, *flags):
    flags = "--list-tunables", "--device=cpu", "--benchmark_format=json", *flags
    document = support.strict_json(support.run(program, f"--benchmark_filter={name_filter}", *flags).stdout)
    return support.Result(document["context"], document["cases"])


def params_file(path, model, rows, **options):
    path.write_text(json.dumps({"clbench_params": 1, "models": {model: rows}}, indent=1), **options)
    return f"--params={path}"


def kernel_dir(folder, file, text):
    (folder / file).parent.mkdir(parents=True)
    (folder / file).write_text(text)
    return f"--kernel-dir={folder}"


def test_the_list_has_the_tunables_that_a_parameter_can_change_with_their_values(program, tmp_path):
    source = """
        #define FIXED 1
        #ifndef FIXED  // tunable: 1 2
        #endif
        #if 0
        #ifndef UNREACHED  // tunable: 1 2
        #endif
        #endif
        #ifndef UNLISTED  // tunable
        #define UNLISTED float
        #endif
        #ifndef SIGNED // tunable: -1, 0, 1 (2x is too much)
        #define SIGNED (DEVICE_CPU ? -GIVEN : 0)
        #endif
        #ifndef GIVEN  // tunable: 0 7
        #define GIVEN 0
        #endif
        kernel void copy(global float* in, global float* out, ulong n) {}"""
    flags = kernel_dir(tmp_path, "probe/copy.cl", source), "--param=probe/copy.cl:GIVEN=5"
    assert listing(program, "^Last", *flags).row()["tunables"] == [
        {"file": "probe/copy.cl", "name": "GIVEN", "choices": [0, 7], "value": 5, "given": True},
        {"file": "probe/copy.cl", "name": "SIGNED", "choices": [-1, 0, 1], "value": -5, "given": False},
    ]
    text = support.run(program, "--list-tunables", "--device=cpu", "--benchmark_filter=Twice|Last").stdout
    assert text.split() == ["Twice/manual_time", f"{TWICE}:TILE_X=4", "of", "2", "4", "8"]


def test_values_apply_on_their_own_model_and_yield_to_param(program, twice, tmp_path):
    entry = {"values": {TWICE: {"TILE_X": 8}}, "sources": twice.row()["sources"]}
    params_file(tmp_path / "other.json", "Other", {"Twice": {"values": {"absent.cl": {"X": 1}}}})
    params_file(
        tmp_path / "this.json", twice.context["model"], {"Twice": entry}, encoding="utf-16", newline="\r\n"
    )
    flags = "--device=cpu", f"--params={tmp_path}"
    result = support.measure(program, "Twice", *flags)
    assert (result.row()["label"], result.row()["remark"]) == ("tile 8", "tuned")
    assert result.context["tuned.Twice"] == f"{TWICE}:TILE_X=8"
    assert "version" not in result.row().get("warning", "")
    assert support.describe(program, "Twice", *flags, f"--param={TWICE}:TILE_X=2").row()["label"] == "tile 2"

    done = support.check(program, "Twice", "--device=cpu", f"--params={tmp_path}/other.json")
    assert f"no values for {twice.context['model']}, only for Other" in done.stderr


def test_values_for_an_edited_kernel_are_doubtful_and_for_a_lost_tunable_unused(program, twice, tmp_path):
    entry = {"values": {TWICE: {"TILE_X": 8}}, "sources": twice.row()["sources"]}
    flags = "--device=cpu", params_file(tmp_path / "tuned.json", twice.context["model"], {"Twice": entry})

    def after(old, new):
        edit = support.mutate(tmp_path / "kernels", TWICE, old, new, support.ROOT / "tests/harness/kernels")
        row = support.measure(program, "Twice", *flags, edit).row()
        return row["label"], row.get("warning", "")

    label, warning = after("// Updates", "// Doubles")
    assert label == "tile 8" and "--params" not in warning
    label, warning = after("*= 2", "*= 2.0f")
    assert label == "tile 8" and f"tuned on another version of {TWICE}" in warning
    label, warning = after("// tunable", "//")
    assert label == "tile 4" and f"NOT used: {TWICE} has no tunable TILE_X" in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[]", 'no "clbench_params"'),
        ('{"clbench_params": 2}', "its format is 2"),
        ('{"clbench_params": 1, "models": []}', '"models" must be a JSON object'),
        ('{"clbench_params": 1, "models": {"M": {"R": {"values": {"k.cl": {"X": 1.5}}}}}}', "k.cl:X is 1.5"),
        ('{"clbench_params": 1, "models": {"M": {"R": {"values": {}}}}}', "a.json has other values"),
    ],
)
def test_a_bad_file_is_refused_by_name(program, tmp_path, text, cause):
    params_file(tmp_path / "a.json", "M", {"R": {"values": {"k.cl": {"X": 1}}}})
    (tmp_path / "b.json").write_text(text)
    done = support.run(program, "--benchmark_filter=Twice", "--device=cpu", f"--params={tmp_path}", status=2)
    assert done.stderr.startswith(f"probes: --params: {tmp_path}/b.json")
    assert cause in done.stderr


def test_a_users_program_has_its_own_name_in_its_help(program):
    assert "Usage: probes " in support.run(program, "--help").stdout


def test_a_users_kernel_is_tuned_and_the_gate_and_the_report_name_the_values(track, program, tmp_path):
    flags = "--device=cpu", kernel_dir(tmp_path / "kernels", "probe/copy.cl", COPY), "--cache=warm"
    quick = *flags, "--iterations=3"
    done = track("tune", f"--executable={program}", "--filter=^Copy", "--threshold=50", *quick)
    assert "MODE=1; verified on 2 of 2 awkward cases" in done.out
    assert "1 candidate crashed, such as probe/copy.cl:MODE=3" in done.out
    assert "most often: no such MODE" in done.out

    # The next shape uses the same file, and was not tuned.
    both = "--filter=^Copy", SIZES, "--new-flag=--params=tuned.json", "--max-runs=3", "--keep=kept"
    done = track("ab", program, *both, *quick)
    assert "tuned values (none → probe/copy.cl:MODE=1)" in done.out
    assert "Brief round 1: 1 benchmark " in done.err
    assert track("report", "kept", "-o", "report.html").status == 0
    assert "tuned: probe/copy.cl:MODE=1" in Path("report.html").read_text(encoding="utf-8")

    Path("tuned.json").write_text(Path("tuned.json").read_text().replace('"MODE": 1', '"MODE": 2'))
    done = support.check(program, "^Copy", *flags, "--params=tuned.json", status=1)
    assert "FAILED Copy/n:77 with probe/copy.cl:MODE=2" in done.stdout


def test_values_are_tried_as_they_are_written_or_are_named(track, program, tmp_path):
    source = """
        #ifndef T  // tunable: int long
        #define T int
        #endif
        #ifndef U  // tunable: 0x1 2u 2.5
        #define U 1
        #endif
        kernel void copy(global float* in, global float* out, ulong n) {
          const T i = get_global_id(0);
          if (i < n) out[i] = U == 2 && -U < 0 ? 0 : in[i];
        }"""
    flag = kernel_dir(tmp_path / "k", "probe/copy.cl", source)
    assert [each["choices"] for each in listing(program, "^Copy", flag).row()["tunables"]] == [[], [1, 2]]
    support.check(program, "^Copy", "--device=cpu", flag, "--param=probe/copy.cl:U=2")
    err = track(
        "tune", f"--executable={program}", "--filter=^Copy", "--device=cpu", "--budget=0.1s", flag
    ).err
    assert "copy.cl:T is not tried with int long" in err and "copy.cl:U is not tried with 2.5" in err


def test_a_row_whose_default_is_too_large_gets_values_that_run(track, program, tmp_path):
    source = """
        #ifndef W  // tunable: 8 1048576
        #define W 1048576
        #endif
        __attribute__((reqd_work_group_size(W, 1, 1)))
        kernel void copy(global float* in, global float* out, ulong n) {
          if (get_global_id(0) < n) out[get_global_id(0)] = in[get_global_id(0)];
        }"""
    flags = "--device=cpu", kernel_dir(tmp_path / "k", "probe/copy.cl", source)
    assert track("tune", f"--executable={program}", "--filter=^Copy", *flags, *support.QUICK).status == 0
    assert support.measure(program, "^Copy", *flags, "--params=tuned.json").row()["verified"]
