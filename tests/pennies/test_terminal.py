"""The real command in a pseudo-terminal, read through a terminal emulator."""

import os
import pty
import select
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pandas as pd
import pyte
import pytest

from tests.cli.commands import BIN, call

PAIR = "--out", "game.csv", "--matcher", "Ann", "--non-matcher", "Bob", "--turns", "3"
CERTAIN = "--win-if-equal", "1", "--win-if-different", "0"


class Terminal:
    def __init__(self, arguments, stack):
        self.master, slave = pty.openpty()
        stack.callback(os.close, self.master)
        command = ["setsid", "--ctty", BIN / "rsp", "pennies", "play", "--pause", "0", *arguments]
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], slave)
        self.process = subprocess.Popen(command, env={**os.environ, "TERM": "linux"}, **streams)
        stack.enter_context(self.process)
        stack.callback(self.process.kill)
        os.close(slave)
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)

    def press(self, keys, then):
        """Type, and return the screen once it shows `then` and is still."""
        os.write(self.master, keys.encode())
        deadline = time.monotonic() + 60
        while True:
            with suppress(OSError):  # The program has ended.
                while select.select([self.master], [], [], 0.05)[0]:
                    self.stream.feed(os.read(self.master, 4096))
            if then in (shown := "\n".join(self.screen.display)):
                return shown
            assert time.monotonic() < deadline, shown


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def begin(*arguments, turn=1):
        terminal = Terminal(arguments, stack)
        terminal.press("", "Press Space")
        terminal.press(" ", f"Turn {turn} of")
        return terminal

    with ExitStack() as stack:
        yield begin


def test_two_people_play_and_see_no_choice(start):
    terminal = start(*PAIR, *CERTAIN)
    terminal.press("a", "ready")
    time.sleep(0.3)
    # A second key, an arrow (which ends in A) and a stray key do nothing.
    assert "Ann won turn 1" in terminal.press("s\x1b[Axk", "Turn 2 of 3")
    assert len(pd.read_csv("game.csv")) == 2
    assert "Bob won turn 2" in terminal.press("LA", "Turn 3 of 3")
    assert "Ann 2, Bob 1" in terminal.press("sl", "The game is over")
    assert terminal.process.wait() == 0
    game = pd.read_csv("game.csv")
    assert game.choice.tolist() == [0, 0, 0, 1, 1, 1]
    assert game.reward.tolist() == [1, 0, 0, 1, 1, 0]
    assert game.response_time[1] - game.response_time[0] > 0.25
    assert "Trials: 6" in call("rsp", "pennies", "analyse", "game.csv", "--out", "out")


def test_the_screen_is_the_same_for_either_choice(start):
    screens = []
    for first, second in "ak", "sl":
        terminal = start(*PAIR[2:], *CERTAIN)
        screens.append([terminal.press(first, "ready"), terminal.press(second, "Turn 2 of")])
    assert screens[0] == screens[1]
    assert len(list(Path().glob("game-*.csv"))) == 2


@pytest.mark.parametrize("how", ["Ctrl-C", signal.SIGKILL, signal.SIGHUP])
def test_an_interrupted_game_resumes(start, how):
    terminal = start("--out", "game.csv", "--against", "wsls", "--turns", "3")
    terminal.press("a", "Turn 2 of")
    terminal.press("s", "Turn 3 of")
    if how == "Ctrl-C":
        terminal.press("\x03", "Stopped after turn 2")
    else:
        terminal.process.send_signal(how)
    terminal.process.wait()
    start("--resume", "game.csv", turn=3).press("a", "The game is over")
    assert pd.read_csv("game.csv").choice.tolist() == [0, 1, 0]


def test_a_game_with_no_turn_leaves_no_file(start):
    terminal = start(*PAIR)
    terminal.press("\x03", "before the first turn")
    assert terminal.process.wait() == 0
    assert not Path("game.csv").exists()


def test_no_game_is_overwritten_or_played_through_a_pipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.csv").write_text("precious")
    for arguments, message in [
        (("play", *PAIR), "never overwritten"),
        (("simulate", "--out", "game.csv"), "never overwritten"),
        (("play", "--resume", "game.csv", "--turns", "9"), "keeps its own --turns"),
        (("play",), "needs a terminal"),
    ]:
        assert message in call("rsp", "pennies", *arguments, fails=True)
    assert [path.read_text() for path in Path().iterdir()] == ["precious"]
