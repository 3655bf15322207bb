"""The kernels for NVIDIA, compiled by Clang and assembled by ptxas, which needs no GPU."""

import shutil
import subprocess
from pathlib import Path

import pytest
import support

pytestmark = pytest.mark.system_packages

GEMM = "-DTRANS_A=0 -DTRANS_B=0 -DLONG_ROWS=0 -DSHARE=1024 -DWIDE=0"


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
