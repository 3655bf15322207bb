"""The kernels for NVIDIA, compiled by Clang and assembled by ptxas, which needs no GPU."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import support

pytestmark = pytest.mark.system_packages

GEMM = "-DTRANS_A=0 -DTRANS_B=0 -DLONG_ROWS=0 -DWANTED_Y=32 -DWANTED_X=32"


def ptx_of(file: str, sm: int, defines: str) -> str:
    """Clang 14 knows no chip past sm_86, but passes inline PTX through as it is."""
    device = f"-DDEVICE_NVIDIA_SM={sm} -DDEVICE_CPU=0 -DDEVICE_MAX_GROUP=1024 -DDEVICE_LOCAL_BYTES=49152"
    target = "-target nvptx64-nvidia-nvcl -march=sm_80 -Xclang -target-feature -Xclang +ptx70"
    flags = f"-cl-std=CL1.2 -Dasm=__asm__ -O2 -S -o - {target} {device} {defines}".split()
    includes = ("-I", support.KERNELS, "-include", Path(__file__).with_name("nvptx_builtins.cl"))
    return str(support.run("clang", *flags, *includes, support.KERNELS / file).stdout)


def assemble(ptx: str, sm: str, folder: Path) -> subprocess.CompletedProcess[str]:
    if not shutil.which("ptxas"):
        pytest.skip("this system has no ptxas")
    (folder / "kernel.ptx").write_text(ptx)
    command = ["ptxas", "-v", f"-arch={sm}", "kernel.ptx"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("aligned", [0, 1])
def test_an_a100_gets_no_copy_that_needs_ptx_7_5(aligned: int) -> None:
    ptx = ptx_of("dgemm/tensor.cl", 80, f"{GEMM} -DALIGNED={aligned}")
    copies = [line for line in ptx.splitlines() if ".shared.global" in line]
    assert copies
    assert not any(".pred" in line for line in copies)


def test_the_tensor_kernel_assembles_as_the_ptx_of_the_a100s_first_driver(tmp_path: Path) -> None:
    ptx = ptx_of("dgemm/tensor.cl", 80, f"{GEMM} -DALIGNED=1")
    assert ".version 7.0" in ptx
    done = assemble(ptx, "sm_80", tmp_path)
    assert done.returncode == 0, done.stderr


HGEMM = "-DTRANS_A=0 -DTRANS_B=0 -DWANTED_Y=128 -DOUTPUT=TO_VECTORS"


@pytest.mark.parametrize(
    ("file", "defines"),
    [
        ("hgemm/mma.cl", f"-DLOOP_MMA {HGEMM} -DWANTED_X=128 -DFIRST_CHOICE=2"),
        ("emulated/products.cl", "-DLOOP_MMA -DFIRST_CHOICE=2"),
    ],
)
def test_the_mma_kernels_assemble_for_an_a100(tmp_path: Path, file: str, defines: str) -> None:
    ptx = ptx_of(file, 80, defines)
    assert "mma.sync.aligned.m16n8k" in ptx
    done = assemble(ptx, "sm_80", tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("file", "defines"),
    [("hgemm/wgmma.cl", f"-DLOOP_WGMMA {HGEMM} -DWANTED_X=256"), ("emulated/products.cl", "-DLOOP_WGMMA")],
)
def test_the_wgmma_kernels_neither_spill_nor_wait_after_each_product(
    tmp_path: Path, file: str, defines: str
) -> None:
    hidden = ptx_of(file, 90, f"{defines} -DPATCH_PTX")
    assert "//sm_90a wgmma.mma_async" in hidden
    ptx = re.sub(r"\.version .*\s+\.target .*", ".version 8.3\n.target sm_90a", hidden)
    done = assemble(ptx.replace("//sm_90a ", ""), "sm_90a", tmp_path)
    if "Unsupported .version" in done.stderr or "is not defined for option" in done.stderr:
        pytest.skip("this ptxas is older than CUDA 12.3")
    assert done.returncode == 0, done.stderr
    assert " 0 bytes spill stores" in done.stderr
    assert not re.search(r"serialized|C75\d\d", done.stderr), done.stderr
