"""Every file that the harness reads has a limit of size and of nesting."""

import pytest
import support

MEBIBYTE = 1 << 20


@pytest.mark.parametrize("flag", ["--params", "--clblast-params"])
def test_json_is_refused_past_its_depth_and_size(clbench, tmp_path, flag):
    def refusal(path):
        selection = ("--device=cpu", "--benchmark_filter=Transpose/naive", "--describe")
        return support.run(clbench, *selection, f"{flag}={path}", status=2).stderr

    deep = tmp_path / "deep.json"
    deep.write_text('{"text": "\\"]]]", "best_kernel": ' + "[" * 10**6 + "]" * 10**6 + "}")
    assert "nested past the limit of 64 levels" in refusal(deep)
    deep.write_text('{"text": "' + "[" * 100 + '"}')
    assert "nested" not in refusal(deep)
    assert "larger than the limit of 16 MiB" in refusal("/dev/zero")


def test_a_file_of_options_has_a_limit(probes):
    assert "limit of 64 KiB" in probes.run("Last", "--build-options-file=/dev/zero", status=2).stderr


def test_a_kernel_file_and_a_header_have_a_limit(probes):
    with (probes.scratch / "large.h").open("w") as large:
        large.truncate(16 * MEBIBYTE + 1)
    flag = probes.mutate("kernel void", '#include "large.h"\nkernel void')
    assert (
        "limit of 16 MiB" in probes.run("Last", flag, f"--build-options=-I{probes.scratch}", status=2).stderr
    )
    (probes.scratch / "large.h").rename(probes.scratch / "kernels/probe/copy.cl")
    assert "limit of 16 MiB" in probes.run("Last", flag, status=2).stderr
