import pandas as pd
import pytest

from rsp_core import pennies
from rsp_core.pennies.game import Settings
from rsp_core.pennies.record import Press, create, new_setup, reopen

SETTINGS = Settings(turns=12, win_if_equal=0.75, win_if_different=0.25, seed=5)
SETUPS = {
    "two people": new_setup(["=Ann, Jr", "Björn"], None, SETTINGS),
    "a model as non-matcher": new_setup([None, None], "mixture", SETTINGS),
    "a model as matcher": new_setup([None, "Björn"], "memory:m=3", SETTINGS),
}


def play_until(record, turns):
    while (turn := record.played) < turns:
        record.play({side: Press((turn + side) % 3 % 2, turn / 8) for side in record.setup.people})


def written(path, setup, turns):
    with create(path, setup) as record:
        play_until(record, turns)
    return path.read_bytes()


@pytest.mark.parametrize("kind", SETUPS)
def test_a_file_cut_at_any_byte_resumes_to_the_same_game(tmp_path, kind):
    whole, before, after = (written(tmp_path / f"{n}.csv", SETUPS[kind], n) for n in (12, 7, 8))
    path = tmp_path / "cut.csv"
    for size in range(len(before) - 1, len(after) + 1):
        path.write_bytes(after[:size])
        with reopen(path) as record:
            assert record.played == (8 if size >= len(after) - 1 else 7)
            play_until(record, 12)
        assert path.read_bytes() == whole


def test_a_model_plays_as_it_does_in_a_simulation(tmp_path):
    simulated = pennies.simulate(non_matcher="mixture", pairs=1, turns=12, seed=5)[::2]
    with create(tmp_path / "game.csv", SETUPS["a model as non-matcher"]) as record:
        for choice in simulated.choice:
            record.play({0: Press(choice, 1)})
    played = pd.read_csv(tmp_path / "game.csv")
    assert list(played) == list(simulated)
    assert (played[["opponent", "reward"]] == simulated[["opponent", "reward"]].values).all().all()


def test_names_come_back_as_given(tmp_path):
    written(tmp_path / "game.csv", SETUPS["two people"], 3)
    assert "\n=" not in (tmp_path / "game.csv").read_text().replace('"', "")
    assert set(pennies.read(tmp_path / "game.csv").player) == {"=Ann, Jr", "Björn"}


@pytest.mark.parametrize(
    ("turns", "edit", "message"),
    [
        (12, lambda lines: lines, "a finished game"),
        (5, lambda lines: [line.replace(b",", b";") for line in lines], "first row"),
        (5, lambda lines: lines[:3] + lines[5:], "row 4 is not turn 2"),
        (5, lambda lines: lines[:1], "holds no turn"),
        (5, lambda lines: [*lines[:-1], lines[-1].replace(b",12,", b",20,")], "row 11"),
    ],
)
def test_other_files_are_left_alone(tmp_path, turns, edit, message):
    path = tmp_path / "game.csv"
    content = b"".join(edit(written(path, SETUPS["two people"], turns).splitlines(keepends=True)))
    path.write_bytes(content)
    with pytest.raises(ValueError, match=message), reopen(path):
        pass
    assert path.read_bytes() == content


def test_a_game_has_one_writer(tmp_path):
    with create(tmp_path / "game.csv", SETUPS["two people"]) as record:
        play_until(record, 2)
        with pytest.raises(ValueError, match="another terminal"), reopen(tmp_path / "game.csv"):
            pass
