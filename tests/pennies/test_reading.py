import csv
import io
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from rsp_core import pennies
from rsp_core.files.escaping import escape, unescape

HEADER = ["who", "block", "trial", "hand", "won"]
ROWS = [
    [who, block, trial, ["left", "right"][(trial * block + len(who)) % 3 % 2], trial % 2]
    for who in ("Ann", "Björn")
    for block in (1, 2)
    for trial in range(1, 13)
]
COLUMNS = {"choice": "hand", "reward": "won", "player": "who", "sequence": "block"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text(rows=ROWS, header=HEADER, **dialect):
    csv.writer(buffer := io.StringIO(), lineterminator="\n", **dialect).writerows([header, *rows])
    return buffer.getvalue()


def read(content, name="data.csv", **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return pennies.read(name, **{**COLUMNS, **options})


def changed(column, change):
    return [[*row[:column], change(row[column]), *row[column + 1 :]] for row in ROWS]


def with_cell(row, column, value):
    """Row 2 is the first under the header."""
    rows = [list(each) for each in ROWS]
    rows[row - 2][column] = value
    return text(rows)


def workbook(**sheets):
    with xlsxwriter.Workbook("data.xlsx") as book:
        for name, (corner, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner + number, corner, row)
    return "data.xlsx"


def test_the_clean_file():
    trials = read(text())
    assert trials.player.tolist() == [row[0] for row in ROWS]
    assert trials.choice.tolist() == [row[3] == "right" for row in ROWS]
    assert trials.reward.tolist() == [row[4] for row in ROWS]
    assert trials.attrs["choices"] == ["left", "right"]
    pd.testing.assert_frame_equal(pennies.read(trials), trials)
    assert pennies.read(trials).attrs == trials.attrs


SAVED = {
    "semicolons": text(delimiter=";"),
    "tabs": text(delimiter="\t"),
    "quotes": text(quoting=csv.QUOTE_ALL),
    "mark and Windows": "\ufeff" + text().replace("\n", "\r\n"),
    "old Mac": text().replace("\n", "\r"),
    "empty rows": text().replace("\n", "\n\n , ,,,\n"),
    "titles": 'sep=;\nWho won, by hand; a "pilot"\nhand\n\n' + text(delimiter=";"),
    "names": text(header=[" WHO", "Block ", "Trial", " Hand ", "WON"]),
    "spaces": text().replace(",", " , "),
    "case": text().replace("left", "LEFT", 5).replace("Ann", "ANN", 3),
    "accents": text().replace("ö", "o\N{COMBINING DIAERESIS}", 3),
    "padding": text().replace("Ann", "Ann\0", 3),
    "empty columns": text().replace("\n", ",,\n"),
    "reversed": text(ROWS[::-1]),
    "in text order": text(sorted(ROWS, key=lambda row: str(row[2]))),
    "joined files": text(ROWS[:24]) + text(ROWS[24:]),
    "signs": text(changed(4, ["\N{MINUS SIGN}1", "+1"].__getitem__)),
    "truth": text(changed(4, ["FALSE", "True"].__getitem__)),
    "decimal commas": text(changed(4, "{},0".format), delimiter=";"),
    "float trials": text(changed(2, float)),
    "keys": text(changed(3, {"left": 2, "right": 10}.get)),
    "symbols": text(changed(3, {"left": "+", "right": "-"}.get)),
    "instructions": text([["Ann", "", "", "", ""], *ROWS]),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(form):
    pd.testing.assert_frame_equal(read(SAVED[form]), read(text()))


def test_workbooks_frames_and_datasets():
    clean, rows = read(text()), changed(4, bool)
    path = workbook(
        notes=(0, [["Hand", "counts"]]), empty=(0, []), data=(2, [["Pilot"], HEADER, *rows])
    )
    frame = pd.DataFrame(rows, columns=HEADER)
    for source in path, frame, frame.set_index(HEADER[:3]).to_xarray():
        pd.testing.assert_frame_equal(pennies.read(source, **COLUMNS), clean)


def test_a_workbook_names_its_sheet_and_row():
    path = workbook(a=(0, [HEADER, *ROWS]), b=(3, [HEADER, *ROWS, ROWS[0]]))
    with pytest.raises(ValueError, match="sheets a, b; choose one"):
        pennies.read(path, **COLUMNS)
    with pytest.raises(ValueError, match=r"xlsx, sheet b, row 53: trial 1 of 'Ann' repeats row 5"):
        pennies.read(path, sheet="B", **COLUMNS)
    with pytest.raises(ValueError, match="not a readable workbook"):
        read(text(), "fake.xlsx")


@pytest.mark.parametrize(
    ("column", "mark"), [(3, ""), (3, "n/a"), (3, "None"), (3, "99"), (4, "NA")]
)
def test_a_missed_trial_equals_an_absent_row(column, mark):
    missed = pennies.summary(pennies.analyse(read(with_cell(6, column, mark), missed=99)))
    absent = pennies.summary(pennies.analyse(read(text(ROWS[:4] + ROWS[5:]))))
    pd.testing.assert_frame_equal(missed, absent)
    assert missed.missed.tolist() == [1, 0]


FAULTS = [
    (with_cell(9, 3, "up"), "row 9: the choice is 'up'; that makes a third choice"),
    (with_cell(9, 2, 3), "row 9: trial 3 of 'Ann' repeats row 4"),
    (with_cell(9, 2, 7.5), "row 9: the trial is '7.5'"),
    (with_cell(9, 2, "1,000"), "row 9: the trial is '1,000'"),
    (with_cell(9, 2, ""), "row 9: the trial is empty"),
    (with_cell(9, 4, 2), "row 9: the reward is '2'"),
    (with_cell(9, 4, -1), "row 9: the reward is '-1'; row 3 has '0'"),
    (with_cell(9, 0, " "), "row 9: the player is empty"),
    ("Title\n\n" + with_cell(9, 1, ""), "row 11: the sequence is empty"),
    (with_cell(9, 3, "X").replace("X", "left,right"), "row 9: 6 cells under a header of 5"),
    (with_cell(9, 3, "X").replace("X", '"left'), "row 9: a stray quote"),
    (text(header=[*HEADER[:4], "wins"]), "row 1: there is no column 'won'"),
    (text(header=[*HEADER, "hand"]), "columns 4 and 6 are each called 'hand'"),
    (text([]), "holds no trial"),
    (text(changed(3, lambda _: "")), "holds no trial with both"),
    ("\n\n", "is empty"),
    (text().encode("utf-16"), "is not UTF-8"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[each[1] for each in FAULTS])
def test_faults_name_the_file_row_and_cause(content, message):
    with pytest.raises(ValueError, match=rf"data\.csv.*{message}"):
        read(content)


def test_wins_follow_from_the_opponent_and_the_role():
    content = "hand,other\nH,H\nH,T\nT,T\nT,\n"
    options = {"reward": None, "player": None, "sequence": None, "opponent": "other"}
    for role, wins in {"matcher": [1, 0, 1, -1], "Non-matcher": [0, 1, 0, -1]}.items():
        assert read(content, role=role, **options).reward.fillna(-1).tolist() == wins
    with pytest.raises(ValueError, match="wins need the role"):
        read(content, **options)


def test_each_file_is_a_player_or_a_sequence_and_labels_are_shared():
    for name, hand in ("a/events.csv", "right"), ("b/events.csv", "left"):
        read(text([["Ann", 1, 1, hand, 1]]), name)
    files = ["a/events.csv", "b/events.csv"]
    apart = pennies.read(files, choice="hand", reward="won")
    assert apart[["player", "choice"]].values.tolist() == [["a/events", 1], ["b/events", 0]]
    assert pennies.read(files, **COLUMNS).sequence.nunique() == 2
    with pytest.raises(ValueError, match="give it once"):
        pennies.read([*files, "./a/events.csv"], **COLUMNS)


def test_excluded_players_are_not_even_checked():
    trials = read(with_cell(9, 3, "up"), exclude="a*")
    assert (trials.player.unique().tolist(), trials.attrs["excluded"]) == (["Björn"], ["Ann"])
    with pytest.raises(ValueError, match=r"no player 'Anne'.*Ann"):
        read(text(), exclude="Anne")


def test_names_stay_as_typed():
    names = ["007", "7", "1e3", "NA", "=1+1", 'O"Neil, Jr']
    trials = read(text([[name, 1, 1, "left", 1] for name in names]))
    assert sorted(trials.player) == sorted(names)


def test_too_many_trials_are_refused(monkeypatch):
    monkeypatch.setattr("rsp_core.pennies.sheets.MAX_TRIALS", 10)
    with pytest.raises(ValueError, match="limit of 10 trials"):
        read(text())


@given(st.text("'=+-@a\t"))
def test_escaping_is_safe_and_reversible(name):
    assert not escape(name).startswith(tuple("=+-@\t"))
    assert unescape(escape(name)) == name
