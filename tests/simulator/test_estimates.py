"""`clbench --simulate`. An estimate is the same on every machine, so these tests may assert on it."""

import json

import pytest
import support

SIMULATE = "--simulate=h100", "--device=cpu"
ITEM = "const int i = get_global_id(0);"
COPY = f"{ITEM} out[i] = in[i];"
TILE = """volatile local float tile[32][PITCH]; const int t = get_local_id(0); float sum = 0;
for (int k = t; k < 1024; k += 256) tile[k / 32][k % 32] = in[k]; barrier(CLK_LOCAL_MEM_FENCE);
for (int k = 0; k < 32; ++k) sum += tile[t % 32][k];
out[get_global_id(0)] = sum;"""


@pytest.fixture
def simulate(clbench):
    return lambda *flags, **options: support.measure(clbench, ".", "--cases=c", *SIMULATE, *flags, **options)


def test_a_row_says_that_it_is_simulated_and_is_the_same_each_time(clbench):
    flags = "Transpose/tiled/float", *SIMULATE, "--size=256"
    first = support.measure(clbench, *flags)
    again = support.measure(clbench, *flags, env={"OCLGRIND_BUILD_OPTIONS": "-DPADDING=0"})
    row = first.row()
    assert (row["clock"], row["verified"], row["real_time"]) == ("simulated", True, again.row()["real_time"])
    assert first.context["model"] == "NVIDIA H100 80GB HBM3 (simulated)"
    assert row["commands"][0]["time_ns"] == row["real_time"] > 0


def test_the_bound_names_the_cause_and_its_line(write_kernel, simulate):
    write_kernel("c/padded", TILE.replace("PITCH", "33"))
    write_kernel("c/conflicts", TILE.replace("PITCH", "32"))
    write_kernel("c/copy", COPY)
    write_kernel("c/columns", f"{ITEM}\nout[i % 1024 * 1024 + i / 1024] = in[i];")
    write_kernel("c/few", "for (int i = get_global_id(0); i < n; i += 4096) out[i] = in[i];", items=4096)
    result = simulate()
    bound, time = (
        {row["name"].split("/")[1]: row[key] for row in result.rows} for key in ("bound", "real_time")
    )
    assert "conflicts.cl:4 reads local memory with 32-way bank conflicts" in bound["conflicts"]
    assert (
        "columns.cl:3 writes global memory, and each request touches 32 sectors, where 4" in bound["columns"]
    )
    assert "16 work-groups for 132 units" in bound["few"]
    assert time["conflicts"] > 2 * time["padded"]
    assert min(time["columns"], time["few"]) > 2 * time["copy"]
    assert "also" not in bound["conflicts"]


def test_waste_under_another_limit_is_named_too(write_kernel, simulate):
    long = TILE.replace("k < 32;", "k < 4096;").replace("][k]", "][k % 32]")
    for name, pitch in ("padded", "33"), ("conflicts", "40"):
        write_kernel(f"c/{name}", long.replace("PITCH", pitch), items=512, group=32)
    few = "latency: 16 work-groups for 132 units"
    assert {row["bound"] for row in simulate().rows} == {
        few,
        f"{few}; also, conflicts.cl:4 reads local memory with 8-way bank conflicts",
    }


def test_a_loop_that_is_cut_short_counts_in_full(write_kernel, simulate):
    body = ITEM + "float v = in[i]; for (int k = 0; k < n / PART; ++k) { v = v * v; WAIT; } out[i] = v;"
    for name, part in ("long", "512"), ("longer", "128"):
        write_kernel(
            f"c/{name}", body.replace("PART", part).replace("WAIT", "barrier(CLK_LOCAL_MEM_FENCE)"), items=512
        )
    long, longer = (row["real_time"] for row in simulate().rows)
    assert 3.5 < longer / long < 4


def test_a_wrong_result_fails(write_kernel, simulate):
    write_kernel("c/wrong", COPY, expect=2)
    assert simulate(status=1).row()["error_occurred"]


def test_what_cannot_be_simulated_is_named(clbench, write_kernel, simulate):
    copy = "local float a[1]; event_t e = async_work_group_copy(a, in, 1, 0); wait_group_events(1, &e);"
    write_kernel("c/copies", f"{copy} out[get_global_id(0)] = a[0];")
    assert simulate().row()["skip_message"] == "not simulated: kernel run: it calls async_work_group_copy"


def test_images_samplers_and_local_arguments_are_simulated(clbench):
    cases = f"--cases={support.ROOT / 'tests/released/cases1'}"
    rows = support.measure(clbench, ".", cases, *SIMULATE).rows
    assert rows and [row["name"] for row in rows if "bound" not in row] == []


def test_a_result_file_describes_the_gpu(write_kernel, simulate, tmp_path):
    record = json.loads(min(support.ROOT.glob("results/*h100*/*/2*.json")).read_text())
    for row in record["benchmarks"]:
        if row.get("defines_ceiling") == "copy":
            row["GB/s"] /= 100
    (tmp_path / "slow.json").write_text(json.dumps(record))
    write_kernel("c/copy", COPY, work={"bytes": 1})
    usual, slow = (
        simulate("--cache=cold", flag).row() for flag in ("--simulate=H100", "--simulate=slow.json")
    )
    assert slow["real_time"] > 10 * usual["real_time"]
    assert slow["bound"].startswith("memory bandwidth")


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--simulate=rtx", "names none of the recorded GPUs: nvidia-h100"),
        ("--simulate=nvidia", "names several"),
        (f"--simulate={support.ROOT / 'README.md'}", "it is not a result file"),
        (
            f"--simulate={min(support.ROOT.glob('results/pthread*/*/2*.json'))}",
            "it was not measured on a GPU",
        ),
        ("--trace=/dev/null", "cannot go with --simulate"),
    ],
    ids=["unknown", "ambiguous", "text", "cpu", "trace"],
)
def test_bad_usage_is_named(clbench, flag, message):
    assert message in support.run(clbench, *SIMULATE, "--benchmark_filter=Transpose", flag, status=2).stderr


def test_without_the_simulator_it_says_how_to_get_it(clbench, tmp_path):
    (alone := tmp_path / "clbench").write_bytes(clbench.read_bytes())
    alone.chmod(0o755)
    done = support.run(alone, *SIMULATE, env={"CLBENCH_SIMULATOR": None, "PATH": tmp_path}, status=2)
    assert "liboclgrind-dev" in done.stderr
