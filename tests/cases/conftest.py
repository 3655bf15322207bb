import shutil

import pytest
import support


class Cases:
    """A copy of the stored case files, to edit and run on the CPU."""

    def __init__(self, clbench, folder):
        self.clbench, self.folder = clbench, folder
        self.flags = "--device=cpu", "--no-ceilings", f"--cases={folder}"
        shutil.copytree(support.ROOT / "tests/released/cases1", folder)

    def edit(self, file, old, new):
        support.mutate(self.folder, file, old, new)
        return self

    def row(self, name, *flags, status=0):
        return support.measure(self.clbench, name, *self.flags, *flags, status=status).row()

    def run(self, *flags, status=0):
        return support.run(self.clbench, *self.flags, *flags, status=status)


@pytest.fixture
def cases(clbench, tmp_path):
    return Cases(clbench, tmp_path / "my cases")
