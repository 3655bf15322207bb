"""CLBlast as the DGEMM baseline, and --clblast-params."""

import json

import pytest
import support

CPU = "--device=cpu"
# Small tiles, which compile quickly.
XGEMM = (
    "GEMMK=0 KREG=1 KWG=16 KWI=1 MDIMA=8 MDIMC=8 MWG=16 NDIMB=8 NDIMC=8 NWG=16 "
    "SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=1"
)


def tuner_output(parameters=XGEMM, **changes):
    fields = {
        "precision": "64",
        "best_kernel": "Xgemm",
        "best_time": "2.5",
        "best_parameters": f"{parameters} PRECISION=64",
    }
    return json.dumps(fields | changes, indent=2)


def params_in(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.json").write_text(text)
    return f"--clblast-params={folder}"


def test_the_whole_of_a_call_with_several_kernels_is_timed(clbench, tmp_path):
    """CLBlast's own event covers the last kernel, which here only copies a small C into place."""
    routine = tuner_output("XGEMM_MIN_INDIRECT_SIZE=1", best_kernel="gemm_kernel_selection")
    flag = params_in(tmp_path, xgemm=tuner_output(), routine=routine)
    flags = (
        CPU,
        "--size=50x50x40000",
        "--iterations=3",
        "--benchmark_repetitions=2",
        "--benchmark_enable_random_interleaving",
    )
    result = support.measure(clbench, "Dgemm/clblast", flag, *flags)
    rows = [row for row in result.rows if row["run_type"] == "iteration"]
    assert len(rows) == 4
    for row in rows:
        # The copy alone would come out at a thousand times the ceiling.
        assert row["peak_percent"] < 300
        # Overrides hold for the whole process, and must not reach the untuned variant.
        assert (row["label"] == f"Xgemm: {XGEMM}") == ("clblast_tuned" in row["name"])
    assert result.context["clblast_params"] == f"GemmRoutine: XGEMM_MIN_INDIRECT_SIZE=1; Xgemm: {XGEMM}"


def test_clblast_verifies_with_strides_and_scalars(clbench):
    assert support.check(clbench, "Dgemm/clblast/(row/NN|col/NN)", CPU, "--size=33x17x9").passed == 6


def test_the_tuned_variant_runs_only_with_parameters(clbench, tmp_path):
    selection = (CPU, "--size=8", "--benchmark_filter=Dgemm/clblast")
    assert len(support.list_names(clbench, *selection)) == 1
    assert len(support.list_names(clbench, *selection, params_in(tmp_path, xgemm=tuner_output()))) == 2
    assert (
        "needs --clblast-params"
        in support.check(clbench, "Dgemm/clblast_tuned", CPU, "--size=8", status=2).stdout
    )


def test_the_fastest_tuning_of_a_kernel_wins(clbench, tmp_path):
    def tuning(kwg, time, side, **changes):
        sides = dict.fromkeys(("arg_m", "arg_n", "arg_k"), side)
        return tuner_output(XGEMM.replace("KWG=16", f"KWG={kwg}"), best_time=time, **sides, **changes)

    direct = "KWID=2 MDIMAD=8 MDIMCD=8 NDIMBD=8 NDIMCD=8 PADA=1 PADB=1 VWMD=1 VWND=1 WGD=8"
    flag = params_in(
        tmp_path,
        a=tuning(8, "1.0", "256"),
        b=tuning(32, "2.0", "1024"),
        c=tuning(64, "3.0", "1024"),
        single=tuning(128, "0.1", "1024", precision="32"),
        direct=tuner_output(direct, best_kernel="XgemmDirectTN"),
        unrelated=tuner_output("VW=1", best_kernel="XaxpyFastest"),
    )
    chosen = support.measure(clbench, "Peak/launch", CPU, flag).context["clblast_params"]
    assert chosen.split("; ") == [
        f"Xgemm: {XGEMM.replace('KWG=16', 'KWG=32')}",
        f"XgemmDirect: {direct}",
        f"float Xgemm: {XGEMM.replace('KWG=16', 'KWG=128')}",
    ]


def test_a_tuning_reaches_only_its_own_precision(clbench, tmp_path):
    flag = params_in(tmp_path, xgemm=tuner_output(precision="32"))
    names = support.list_names(clbench, CPU, flag, "--size=8", "--benchmark_filter=gemm/clblast_tuned")
    assert names == ["Sgemm/clblast_tuned/row/NN/m:8/n:8/k:8"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(clbench, tmp_path, encoding):
    path = tmp_path / "xgemm.json"
    path.write_bytes(tuner_output().replace("\n", "\r\n").encode(encoding))
    context = support.measure(clbench, "Peak/launch", CPU, f"--clblast-params={path}").context
    assert context["clblast_params"] == f"Xgemm: {XGEMM}"


def test_the_shipped_parameters_load(clbench):
    flag = f"--clblast-params={support.ROOT / 'examples/clblast-params/h100'}"
    done = support.run(clbench, CPU, flag, "--benchmark_list_tests")
    assert "Dgemm/clblast_tuned/" in done.stdout
    assert done.stderr.count("tuned on NVIDIA H100") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tuner_output()[:60], "line 4"),
        ("[1, 2]", 'no "best_kernel"'),
        (tuner_output(XGEMM.replace("KWG=16", "KWG=many")), "KWG is 'many'"),
        (tuner_output(XGEMM.replace("KWG=16 ", "")), "lacks KWG"),
        (tuner_output(XGEMM.replace("MWG=16", "MWG=0")), "MWG cannot be 0"),
        (tuner_output(precision="3232"), "-precision 32 or 64"),
        (None, "No such file"),
    ],
    ids=["cut short", "other JSON", "not a number", "incomplete", "zero", "complex", "absent"],
)
def test_a_bad_tuner_file_is_a_usage_error(clbench, tmp_path, text, cause):
    path, out = tmp_path / "tuned.json", tmp_path / "earlier"
    if text:
        path.write_text(text)
    out.write_text("earlier results")
    flags = (f"--clblast-params={path}", f"--benchmark_out={out}", "--benchmark_filter=Peak/launch")
    done = support.run(clbench, CPU, *flags, status=2)
    assert str(path) in done.stderr
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert out.read_text() == "earlier results"


def test_a_tuner_that_names_no_winner_is_passed_over(clbench, tmp_path):
    measured = json.dumps({"kernel_family": "gemm_routine_single_size", "precision": "64", "results": []})
    flag = params_in(tmp_path, single=measured, xgemm=tuner_output())
    assert support.measure(clbench, "Peak/launch", CPU, flag).context["clblast_params"] == f"Xgemm: {XGEMM}"


def test_the_rows_vouch_for_their_calls_by_the_parameters(clbench, tmp_path):
    def ids(parameters):
        flag = params_in(tmp_path, xgemm=tuner_output(parameters))
        cases = support.describe(
            clbench, "(Dgemm|Transpose)/clblast.*/(row/NN|float)", CPU, flag, "--size=64"
        ).rows
        assert {case["role"] for case in cases} == {"library"}
        return [case["work_id"] for case in cases]

    before, after = ids(XGEMM), ids(XGEMM.replace("KWG=16", "KWG=32"))
    assert [one == other for one, other in zip(before, after, strict=True)] == [True, False, True]
    assert len({*before, *after}) == 4
