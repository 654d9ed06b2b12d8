"""A game in progress, and its file. Every turn is on the disk before its outcome is shown."""

import csv
import fcntl
import io
import os
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rsp_core.files.escaping import ENCODING, escape, unescape
from rsp_core.kernel.loader import compiled
from rsp_core.model import values
from rsp_core.pennies.columns import fold
from rsp_core.pennies.defaults import ROLES
from rsp_core.pennies.game import Row, Settings
from rsp_core.pennies.models import Agent, find_agent

MATCHER, NON_MATCHER = 0, 1
_LONGEST_NAME = 60


class Setup(NamedTuple):
    game: str
    people: dict[int, str]  # By side.
    model: Agent | None  # It takes the side that is left.
    settings: Settings


class Press(NamedTuple):
    choice: int
    seconds: float


def new_setup(names: Sequence[str | None], against: object, settings: Settings) -> Setup:
    """A person with no name is called after the game, so is never taken for another."""
    game = f"game-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
    model = None if against is None else find_agent("against", against)
    if model and None not in names:
        raise ValueError("against a model there is one person: name the matcher or the non-matcher")
    sides = [int(names[NON_MATCHER] is not None)] if model else [MATCHER, NON_MATCHER]
    people = {side: _name(names[side], f"{game}-{'AB'[side]}") for side in sides}
    if len(set(map(fold, people.values()))) < len(people):
        raise ValueError(f"both players are called {names[0]!r}; their names must differ")
    return Setup(game, people, model, settings)


def _name(given: object, default: str) -> str:
    name = default if given is None else str(given).strip()
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise ValueError(values.complaint("a name", given, f"1 to {_LONGEST_NAME} characters"))
    return name


class Record:
    def __init__(self, file: io.FileIO, setup: Setup) -> None:
        self.file, self.setup = file, setup
        self.played, self.wins = 0, [0, 0]
        self._uniforms = setup.settings.uniforms()
        self._model = setup.model.player() if setup.model else None
        self._model_side = MATCHER if MATCHER not in setup.people else NON_MATCHER

    def play(self, presses: Mapping[int, Press]) -> int:
        """Settle a turn, store it, and return the side that won."""
        setup, luck = self.setup, self._uniforms[self.played]
        choices = [presses[side].choice if side in presses else self._choose() for side in (0, 1)]
        chances = setup.settings.chances
        winner = 1 - compiled("_learning").matcher_wins(*choices, luck[2], chances)
        rows = [
            Row(
                *(escape(name), ROLES[side], setup.game, self.played + 1),
                *(choices[side], choices[1 - side], int(side == winner)),
                *(f"{presses[side].seconds:.3f}", "", setup.model or "", *setup.settings),
            )
            for side, name in setup.people.items()
        ]
        _append(self.file, _lines(rows).encode())
        self._observe(choices[self._model_side], winner)
        return int(winner)

    def replay(self, row: Row) -> None:
        """Take up a stored turn, from the row of either person."""
        side = ROLES.index(str(row.role))
        if self._model:
            self._choose()
        self._observe(int(str(row.opponent)), side if row.reward == "1" else 1 - side)

    def _choose(self) -> int:
        assert self._model is not None
        return int(self._model.choose(self._uniforms[self.played, self._model_side]))

    def _observe(self, models_choice: int, winner: int) -> None:
        if self._model:
            self._model.observe(models_choice, winner == self._model_side)
        self.played += 1
        self.wins[winner] += 1


@contextmanager
def create(path: Path, setup: Setup) -> Iterator[Record]:
    """A game with no turn leaves no file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb", buffering=0) as file:
        _lock(file, path)
        record = Record(file, setup)
        header = _lines([Row._fields]).encode(ENCODING)
        try:
            _append(file, header)
            yield record
        finally:
            if file.tell() <= len(header):
                path.unlink()


@contextmanager
def reopen(path: Path) -> Iterator[Record]:
    """Only a last turn that was cut off in the writing is dropped. Its outcome was never shown."""
    with path.open("r+b", buffering=0) as file:
        _lock(file, path)
        content = file.read()
        try:
            setup, turns, end = _parse(content)
            record = Record(file, setup)
            for row in turns:
                record.replay(row)
        except (ValueError, TypeError, csv.Error) as error:
            raise ValueError(f"{path} cannot be resumed: {error}") from None
        if record.played == setup.settings.turns:
            raise ValueError(f"{path} is a finished game, of {record.played:,} turns")
        file.truncate(end)
        file.seek(end)
        _append(file, b"" if content[:end].endswith(b"\n") else b"\n")
        yield record


def _parse(content: bytes) -> tuple[Setup, list[Row], int]:
    """The setup, a row of each whole turn, and the number of bytes that those turns fill."""
    header, *lines = content.rstrip().splitlines(keepends=True) or [b""]
    if header.decode(ENCODING, "replace").strip() != ",".join(Row._fields):
        raise ValueError("its first row is not as `rsp pennies play` wrote it")
    cells = [next(csv.reader([line.decode(errors="replace")]), []) for line in lines]
    if not cells or len(cells[0]) != len(Row._fields):
        raise ValueError("it holds no turn; start a new game")
    first: Any = Row(*cells[0])
    if first.simulated_model:
        raise ValueError("its players are simulated")
    model = find_agent("the opponent", first.opponent_model) if first.opponent_model else None
    size = 1 if model else 2
    settings = slice(-len(Settings._fields), None)
    if cells[-1][settings] != cells[0][settings] and not content.endswith(b"\n"):
        cells.pop()
    rows = []
    for index, found in enumerate(cells):
        turn = index // size + 1
        expected = [*cells[index % size][:3], str(turn), *first[settings]]
        if len(found) != len(first) or found[:4] + found[settings] != expected:
            raise ValueError(f"row {index + 2} is not turn {turn} of the same game")
        rows.append(Row(*found))
    del rows[len(rows) - len(rows) % size :]
    people = {ROLES.index(str(row.role)): unescape(str(row.player)) for row in rows[:size]}
    setup = Setup(first.sequence, people, model, Settings.checked(*first[settings]))
    if len(people) < size or len(rows) > size * setup.settings.turns:
        raise ValueError("its turns do not fit its settings")
    end = len(header) + sum(map(len, lines[: len(rows)]))
    return setup, rows[::size], end


def _lines(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _append(file: io.FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
    os.fsync(file.fileno())


def _lock(file: io.FileIO, path: Path) -> None:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise ValueError(f"{path} is being played in another terminal") from None
