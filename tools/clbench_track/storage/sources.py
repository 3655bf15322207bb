"""Reads the results that `history` and `report` look over: files, folders and a store."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from clbench_track.base.errors import TrackError
from clbench_track.base.output import tell
from clbench_track.results.model import Result
from clbench_track.results.read.files import NO_RESULTS, ResultFile, files_at
from clbench_track.storage.store.branch import Store

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Reader:
    store: Store | None = None
    skip_damaged: bool = False

    def read(self, paths: Sequence[Path]) -> list[Result]:
        """A file that is named twice counts once."""
        return list(
            {result.path.resolve(): result for result in self.gather(paths, ResultFile.lazy_results)}.values()
        )

    def gather(self, paths: Sequence[Path], content: Callable[[ResultFile], list[_Item]]) -> Iterator[_Item]:
        """What `content` finds in each file of the store, and then of `paths`."""
        if not paths and not self.store:
            raise TrackError("name a file or folder of results, or give --store=BRANCH")
        if absent := [path for path in paths if not path.exists()]:
            raise TrackError(f"{absent[0]}: No such file or directory")
        if self.store:
            yield from self._sound(self.store.files(), content, f"{self.store.branch} holds no results")
        for path in paths:
            yield from self._sound(files_at(path), content, f"{path}: {NO_RESULTS}" if path.is_dir() else "")

    def _sound(
        self, files: list[ResultFile], content: Callable[[ResultFile], list[_Item]], if_empty: str
    ) -> list[_Item]:
        items = []
        for file in files:
            try:
                items += content(file)
            except TrackError as error:
                if not self.skip_damaged:
                    hint = "\n--skip-damaged passes over such files." if file.found else ""
                    raise TrackError(f"{error}{hint}") from None
                tell(f"Passed over {error}")
        if if_empty and not items:
            raise TrackError(if_empty)
        return items
