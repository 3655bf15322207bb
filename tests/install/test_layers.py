import shutil

import pytest
import support


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("common/device/new.cpp", '"measure/row.hpp"'),
        ("common/device/new.cpp", '"compile/programs.hpp"'),
        ("common/compile/new.cpp", '"memory/digest.hpp"'),
        ("common/include/clbench/new.hpp", '"support/text.hpp"'),
        ("common/support/new.cpp", '"../cli/options.hpp"'),
        ("common/output/new.cpp", "<benchmark/benchmark.h>"),
        ("bench/lu/new.cpp", '"measure/session.hpp"'),
    ],
)
def test_an_include_that_goes_upward_is_refused(tmp_path, file, header):
    for folder in ("bench", "common"):
        shutil.copytree(support.ROOT / folder, tmp_path / folder)
    (tmp_path / file).write_text(f"#include {header}\n")
    done = support.run(support.ROOT / "tools" / "dev" / "check-layers", tmp_path, status=1)
    assert [line.split(":")[0] for line in done.stdout.splitlines()] == [file]
