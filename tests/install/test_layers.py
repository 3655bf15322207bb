import shutil

import pytest
import support


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("common/device/new.cpp", '#include "measure/row.hpp"'),
        ("common/device/new.cpp", '#include "compile/programs.hpp"'),
        ("common/compile/new.cpp", '#include "memory/digest.hpp"'),
        ("common/include/clbench/new.hpp", '#include "support/text.hpp"'),
        ("common/support/new.cpp", '#include "../cli/options.hpp"'),
        ("common/output/new.cpp", "#include <benchmark/benchmark.h>"),
        ("bench/lu/new.cpp", '#include "measure/session.hpp"'),
        ("tools/clbench_track/stats/new.py", "from clbench_track.analysis.compare import judge"),
        ("tools/clbench_track/base/new.py", "    from clbench_track import results"),
        ("tools/clbench_track/storage/store/new.py", "from ...views import history"),
    ],
)
def test_a_dependency_that_goes_upward_is_refused(tmp_path, file, line):
    for folder in ("bench", "common", "tools/clbench_track"):
        shutil.copytree(support.ROOT / folder, tmp_path / folder, symlinks=True)
    (tmp_path / file).write_text(f"{line}\n")
    done = support.run(support.ROOT / "tools" / "dev" / "check-layers", tmp_path, status=1)
    assert [said.split(":")[0] for said in done.stdout.splitlines()] == [file]
