import pytest
import support

CPU = "--device=cpu"


def test_every_ceiling_verifies(clbench):
    done = support.check(clbench, "Peak", CPU)
    assert (done.passed + done.skipped, done.failed) == (22, 0)
    skipped = {line.split()[1] for line in done.stdout.splitlines() if line.startswith("skipped")}
    assert skipped - {"Peak/fp16"} == {"Peak/fp64_tensor", "Peak/fp16_tensor"}
    assert "Peak/fp16_tensor and 1 more" in done.stdout


def test_a_copy_counts_both_directions_and_a_transfer_one(clbench):
    result = support.measure(clbench, "Peak/(copy/bytes:16777216|download/mapped|launch)", CPU)
    copy, download = result.row("copy"), result.row("download")
    assert copy["GB/s"] * copy["real_time"] == pytest.approx(2 * 16777216)
    assert download["GB/s"] * download["real_time"] == pytest.approx(67108864)
    assert "warning" not in download
    assert not {"GB/s", "GFLOPS"} & result.row("launch").keys()


@pytest.mark.parametrize(
    ("rows", "count", "file", "old", "new"),
    [
        ("fp32|int32|int8_dot", 3, "chains.cl", "repeat < 16", "repeat < 15"),
        ("local", 1, "local.cl", "i < LOADS", "i < LOADS - 1"),
        ("read", 2, "read.cl", "done < share", "2 * done < share"),
        ("latency", 2, "latency.cl", "step < steps", "step < steps - 1"),
    ],
)
def test_work_that_was_not_done_fails_the_ceiling(clbench, tmp_path, rows, count, file, old, new):
    flag = support.mutate(tmp_path, f"peak/{file}", old, new)
    assert support.check(clbench, f"Peak/({rows})/", CPU, flag, status=1).failed == count


def test_the_header_gives_a_ceiling_in_the_unit_of_its_row(clbench):
    lines = support.run(clbench, "--benchmark_filter=Peak/int32", CPU, *support.QUICK).stdout.splitlines()
    assert [line.split()[0] for line in lines if "ops/s" in line] == ["Ceilings", "Peak/int32"]


def test_a_working_set_is_read_warm_and_many_times_over(clbench):
    row = support.measure(clbench, "Peak/read/bytes:65536/", CPU, "--cache=cold").row()
    assert (row["cache"], row["verified"], row["role"]) == ("warm", True, "ceiling")
    assert row["bytes"] % 65536 == 0 and row["bytes"] > 1000 * 65536


def test_a_cpus_ceilings_keep_each_core_at_work_past_a_tick_of_the_scheduler(clbench):
    fastest_core = {"fp32": ("flops", 250e9), "fp64": ("flops", 125e9), "local": ("bytes", 400e9)}
    fastest_core["read/bytes:16384"] = fastest_core["local"]
    two = {"POCL_MAX_PTHREAD_COUNT": "2", "POCL_CPU_MAX_CU_COUNT": "2"}
    result = support.describe(clbench, f"Peak/({'|'.join(fastest_core)})/", CPU, env=two)
    for name, (key, each_second) in fastest_core.items():
        assert result.row(name)[key] / 2 / each_second > 0.005


def test_a_latency_is_the_time_of_one_load(clbench):
    row = support.measure(clbench, "Peak/latency/bytes:1048576/", CPU, "--iterations=3").row()
    assert (row["verified"], row["item_name"]) == (True, "loads")
    assert row["latency_ns"] * row["items"] == pytest.approx(row["real_time"])


@pytest.mark.system_packages
def test_work_groups_of_a_gpu_read_without_a_race(clbench, tmp_path):
    oclgrind = ("oclgrind", "--data-races", "--log", tmp_path / "log")
    done = support.check(clbench, "Peak/(local|read/bytes:16384)/", under=oclgrind)
    assert (done.passed, (tmp_path / "log").read_text()) == (2, "")


@pytest.mark.parametrize(
    ("file", "defines", "target", "instruction"),
    [
        (
            "half.cl",
            "REAL=float VECTOR=float2 WIDTH=2 DEVICE_NVIDIA_SM=90",
            "nvptx64-nvidia-nvcl",
            "fma.rn.f16x2",
        ),
        (
            "half.cl",
            "REAL=float VECTOR=float2 WIDTH=2 DEVICE_NVIDIA_SM=0",
            "amdgcn-amd-amdhsa",
            "v_pk_fma_f16",
        ),
        ("dot.cl", "REAL=uint VECTOR=uint WIDTH=1 INSTRUCTION=DP4A", "nvptx64-nvidia-nvcl", "dp4a.s32.s32"),
        ("dot.cl", "REAL=uint VECTOR=uint WIDTH=1 INSTRUCTION=SDOT4", "amdgcn-amd-amdhsa", "v_dot4_i32_i8"),
    ],
)
def test_a_step_is_one_instruction_on_gpus_that_have_it(file, defines, target, instruction):
    flags = ["-x", "cl", "-cl-std=CL1.2", "-target", target, "-O2", "-S", "-o", "-", f"-I{support.KERNELS}"]
    flags += ["-mcpu=gfx906", "-nogpulib"] if target.startswith("amd") else []
    macros = [f"-D{define}" for define in (*defines.split(), "PEAK_CHAINS=12", "asm=__asm__")]
    code = support.run("clang", *flags, *macros, support.KERNELS / "peak" / file).stdout
    assert code.count(instruction) == 16 * 12


@pytest.mark.system_packages
def test_the_tensor_ceiling_counts_its_products(clbench):
    assert (
        support.check(clbench, "Peak/fp64_tensor", "--build-options=-DEMULATE_PTX", under=["oclgrind"]).passed
        == 1
    )


def test_full_adds_a_large_transfer_on_every_route(clbench):
    usual, full = (
        support.list_names(clbench, "--benchmark_filter=load/", *more) for more in ((), ("--full",))
    )
    assert len(usual) == 6
    assert full == usual + [name.replace(str(64 << 20), str(512 << 20)) for name in usual]
