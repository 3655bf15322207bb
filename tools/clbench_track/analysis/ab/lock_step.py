"""Keeps both sides' processes alive, and alternates their single runs.

What else a CPU is doing changes within a second, so two processes in turn meet different machines. Runs that
alternate meet the same one. Only one side is ever awake, from its start to its exit.
"""

import random
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from itertools import count

from clbench_track.results.document import Document
from clbench_track.subjects.subject import Turn, Turns

_FEWEST_RUNS = 5  # unless neither side wants as many
# Within a stretch each run follows one of the other side's, and so finds the caches in the same state.
_RUNS_IN_ONE_ORDER = 5


class Player:
    """One side's measurement, which sleeps at `turn` until it has its `document`."""

    def __init__(self, turns: Turns[Document], names: Sequence[str], renamed: Mapping[str, str]) -> None:
        self.turns = turns
        self.turn: Turn | None = None
        self.document: Document | None = None
        self._renamed = renamed
        self._places = {renamed.get(name, name): place for place, name in enumerate(names)}

    def wake(self, goes_on: bool = True) -> None:
        """Returns when it sleeps again, or has finished."""
        try:
            self.turn = self.turns.send(goes_on) if self.turn else next(self.turns)
        except StopIteration as end:
            self.turn, self.document = None, end.value

    @property
    def next_row(self) -> str:
        case = (self.turn and self.turn.case) or ""
        return self._renamed.get(case, case)

    @property
    def is_in_a_row(self) -> bool:
        return self.turn is not None and self.turn.case is None

    def rows_until(self, name: str) -> int:
        """How many rows it runs before that one; negative if it will not come to it."""
        if name not in self._places or self.next_row not in self._places:
            return -1
        return self._places[name] - self._places[self.next_row]


def play(base: Player, new: Player, too_large: Collection[str], generator: random.Random) -> None:
    """Runs both to their end. Sides that take no turns thus run as whole processes, in random order."""
    with closing(base.turns), closing(new.turns):
        for player in generator.sample((base, new), 2):
            player.wake()
        while waiting := [player for player in (base, new) if player.turn]:
            if len(waiting) == 2 and base.next_row != new.next_row:
                waiting = [_out_of_step(base, new)]
            elif base.next_row in too_large:  # for memory to hold both sides' arrays
                waiting = [generator.choice(waiting)]
            _run_row(waiting, generator)


def _out_of_step(base: Player, new: Player) -> Player:
    """The side whose next row must run alone: the other will not come to it, or will do so later."""
    for_base, for_new = new.rows_until(base.next_row), base.rows_until(new.next_row)
    return base if for_base < 0 or 0 <= for_new < for_base else new


def _run_row(players: list[Player], generator: random.Random) -> None:
    for player in generator.sample(players, len(players)):
        player.wake()
    for runs in count():
        # A side that skips the row, fails it or crashes has gone on to its next one.
        if not (players := [player for player in players if player.is_in_a_row]):
            return
        if runs % _RUNS_IN_ONE_ORDER == 0:
            generator.shuffle(players)
        wishes = [player.turn is not None and player.turn.wanted for player in players]
        more = all(wishes) or (any(wishes) and runs < _FEWEST_RUNS)
        for player in players:
            player.wake(more)
