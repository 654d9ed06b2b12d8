"""The game at a keyboard. The screen never shows a choice, a role or the odds."""

import curses
import os
import secrets
import shlex
import sys
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from rsp_core.model import values
from rsp_core.pennies import defaults
from rsp_core.pennies.game import Settings
from rsp_core.pennies.record import Press, Record, create, new_setup, reopen
from rsp_core.pennies.spreadsheets import check_new

_KEYS = "as", "kl"  # For choices 0 and 1: of the first person, and of the second.
_LONGEST_PAUSE = 60


def play(
    path: str | os.PathLike[str] | None = None,
    *,
    matcher: str | None = None,
    non_matcher: str | None = None,
    against: object = None,
    turns: int = defaults.TURNS,
    win_if_equal: float = defaults.WIN_IF_EQUAL,
    win_if_different: float = defaults.WIN_IF_DIFFERENT,
    seed: int | None = None,
    pause: float = defaults.PAUSE,
) -> Path:
    """Play in this terminal, and return the game's file, which must be new.

    `matcher` and `non_matcher` are people's names. `against` a model there is one person, who is
    the matcher unless named as the non-matcher. An outcome is shown alone for `pause` seconds.
    """
    luck = secrets.randbelow(10**9) if seed is None else seed
    settings = Settings.checked(turns, win_if_equal, win_if_different, luck)
    setup = new_setup((matcher, non_matcher), against, settings)
    file = Path(path or f"{setup.game}.csv")
    check_new(file)
    return _run(create(file, setup), file, pause)


def resume(path: str | os.PathLike[str], *, pause: float = defaults.PAUSE) -> Path:
    """Go on with an interrupted game, with the names and settings in its file."""
    return _run(reopen(Path(path)), Path(path), pause)


def _run(opening: AbstractContextManager[Record], path: Path, pause: object) -> Path:
    allowed = f"from 0 to {_LONGEST_PAUSE} seconds"
    seconds = values.number("pause", pause, allowed, lambda x: 0 <= x <= _LONGEST_PAUSE)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ValueError("the game needs a terminal, as it must hide the keys that are pressed")
    with opening as record:
        try:
            curses.setupterm()
        except curses.error as error:
            raise ValueError(f"this terminal cannot show the game: {error}") from None
        # Reading a key fails once the terminal is gone.
        with suppress(KeyboardInterrupt, curses.error):
            curses.wrapper(lambda window: _Screen(window, record, seconds).run())
    score = ", ".join(f"{name} {record.wins[side]}" for side, name in _names(record).items())
    if record.played == record.setup.settings.turns:
        print(f"The game is over. Wins: {score}. It is in {path}.")
    elif path.exists():
        command = shlex.join(["rsp", "pennies", "play", "--resume", str(path)])
        print(f"Stopped after turn {record.played:,}, with every turn saved. To go on: {command}")
    else:
        print("Stopped before the first turn, so nothing is saved.")
    return path


def _names(record: Record) -> dict[int, str]:
    people, game = record.setup.people, record.setup.game
    names = {side: name.replace(f"{game}-", "Player ") for side, name in people.items()}
    return names | {side: "The computer" for side in (0, 1) if side not in people}


class _Screen:
    def __init__(self, window: curses.window, record: Record, pause: float) -> None:
        self.window, self.record, self.pause = window, record, pause
        self.names = _names(record)
        self.keys = dict(zip(record.setup.people, _KEYS, strict=False))
        self.outcome = ""

    def run(self) -> None:
        with suppress(curses.error):
            curses.use_default_colors()
            curses.curs_set(0)
        self.show("Each turn, choose with one of your two keys. Press Space to begin.", {})
        while self.window.get_wch() != " ":
            pass
        while self.record.played < self.record.setup.settings.turns:
            winner = self.record.play(self.wait_for_all())
            self.outcome = f"{self.names[winner]} won turn {self.record.played:,}."
            self.show("", {})
            time.sleep(self.pause)
        curses.flushinp()

    def wait_for_all(self) -> dict[int, Press]:
        """Each person's first key counts. Keys from before the turn began do not."""
        title = f"Turn {self.record.played + 1:,} of {self.record.setup.settings.turns:,}"
        presses: dict[int, Press] = {}
        curses.flushinp()
        began = time.monotonic()
        while len(presses) < len(self.keys):
            self.show(title, {side: "ready" if side in presses else "choose" for side in self.keys})
            key = str(self.window.get_wch()).lower()
            for side, own in self.keys.items():
                if key in list(own):
                    presses.setdefault(side, Press(own.index(key), time.monotonic() - began))
        return presses

    def show(self, title: str, states: dict[int, str]) -> None:
        lines = [title, ""]
        for side, name in self.names.items():
            keys = " or ".join(self.keys.get(side, "").upper())
            lines.append(
                f"{keys:9}{states.get(side, ''):9}{self.record.wins[side]:>5,} wins  {name}"
            )
        lines += ["", self.outcome, "", "Ctrl-C stops the game, which can be resumed."]
        self.window.erase()
        width = self.window.getmaxyx()[1] - 3
        for row, line in enumerate(lines, 1):
            with suppress(curses.error):  # The window is too small.
                style = curses.A_BOLD if line in (title, self.outcome) else curses.A_NORMAL
                self.window.addnstr(row, 2, line, width, style)
        self.window.refresh()
