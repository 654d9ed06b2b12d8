"""What cells mean: names, choices, rewards, roles and trial numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rsp_core.files.escaping import unescape
from rsp_core.pennies.columns import fold, is_matcher
from rsp_core.pennies.sheets import Cells, Sheet

UNKNOWN = -1
_BAD = -2
_BLANK = {"", "na", "n/a", "#n/a", "nan", "<na>"}
# These mark a missed trial too, unless a file needs them as one of its two choices.
_SILENT = {
    "-",
    "\N{EN DASH}",
    "—",
    ".",
    "?",
    "none",
    "null",
    "miss",
    "missed",
    "missing",
    "timeout",
    "no response",
}
_WINS = {"1", "true", "yes", "win", "won"}
_LOSSES = {"0", "-1", "false", "no", "loss", "lose", "lost"}
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d{1,15})?", re.ASCII)

type Bits = NDArray[np.int8]  # 0, 1 or UNKNOWN.


def label(text: str) -> str:
    """One spelling of a value, so that +1 and 1,0 are both 1."""
    text = fold(text).replace("\N{MINUS SIGN}", "-").removeprefix("'")
    return f"{float(text.replace(',', '.')) + 0:.15g}" if _NUMBER.fullmatch(text) else text


def is_blank(cells: Cells) -> NDArray[np.bool_]:
    return cells.each((not text.strip() for text in cells.texts), np.bool_)


def names(columns: Sequence[Cells]) -> pd.Categorical[str]:
    """The columns end to end, each name in its commonest spelling, and 2 before 10."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    cleaned = [[unescape(text.strip()) for text in cells.texts] for cells in columns]
    for cells, texts in zip(columns, cleaned, strict=True):
        for text, count in zip(texts, np.bincount(cells.codes, minlength=len(texts)), strict=True):
            if text and count:
                spellings[fold(text)][text] += int(count)
    order = {name: code for code, name in enumerate(sorted(spellings, key=_naturally))}
    codes = [
        cells.each((order.get(fold(text), UNKNOWN) for text in texts), np.int32)
        for cells, texts in zip(columns, cleaned, strict=True)
    ]
    shown = [max(sorted(spellings[name]), key=spellings[name].__getitem__) for name in order]
    return pd.Categorical.from_codes(np.concatenate(codes), pd.Index(shown, dtype=str))


def _naturally(name: str) -> tuple[list[str], str]:
    parts = re.split(r"([0-9]+)", name)
    return [part.zfill(40) if index % 2 else part for index, part in enumerate(parts)], name


def choice_labels(sheets: Sequence[Sheet], missed: Collection[str]) -> list[str]:
    """The labels of choices 0 and 1, which all files and both players share."""
    counts: Counter[str] = Counter()
    columns = [(s, key) for s in sheets for key in ("choice", "opponent") if key in s.columns]
    for sheet, key in columns:
        codes, texts = sheet.columns[key]
        for text, count in zip(texts, np.bincount(codes, minlength=len(texts)), strict=True):
            counts[label(text)] += int(count)
    found = [each for each, count in counts.most_common() if count and each not in _BLANK]
    found = [each for each in found if each not in missed]
    if len(found) > 2:
        found = [each for each in found if each not in _SILENT]
    for sheet, key in columns if len(found) > 2 else ():
        cells, others = sheet.columns[key], set(found[2:])
        sheet.refuse(
            cells.each((label(text) in others for text in cells.texts), np.bool_),
            key,
            f"that makes a third choice beside {found[0]!r} and {found[1]!r}. If it marks a "
            "missed trial, say so (--missed)",
        )
    if set(found) <= {"0", "1"}:
        return ["0", "1"]
    if all(map(_NUMBER.fullmatch, found)):
        return sorted(found, key=float)
    return sorted(found)


def choices(cells: Cells, labels: Sequence[str]) -> Bits:
    codes = {each: code for code, each in enumerate(labels)}
    return cells.each((codes.get(label(text), UNKNOWN) for text in cells.texts), np.int8)


def rewards(sheet: Sheet, played: NDArray[np.bool_], missed: Collection[str]) -> Bits:
    """Whatever a missed trial has for a reward is ignored."""
    cells = sheet.columns["reward"]
    labels = list(map(label, cells.texts))
    meanings = dict.fromkeys([*_BLANK, *_SILENT, *missed], UNKNOWN)
    meanings |= dict.fromkeys(_WINS, 1) | dict.fromkeys(_LOSSES, 0)
    wins = cells.each((meanings.get(each, _BAD) for each in labels), np.int8)
    sheet.refuse(played & (wins == _BAD), "reward", "rewards are 0 and 1, ±1, or true and false")
    zero, minus = (played & cells.each(map(x.__eq__, labels), np.bool_) for x in ("0", "-1"))
    if zero.any() and minus.any():
        rare, usual = sorted([zero, minus], key=np.count_nonzero)
        first = int(usual.argmax())
        remedy = f"row {sheet.rows[first]} has {cells.text(first)!r}, and only one can be a loss"
        sheet.refuse(rare, "reward", remedy)
    return np.where(played, wins, UNKNOWN)


def roles(sheet: Sheet) -> Bits:
    """1 for the matcher."""
    cells = sheet.columns["role"]
    meanings = {True: 1, False: 0, None: _BAD}
    found = (meanings[is_matcher(text)] if text.strip() else UNKNOWN for text in cells.texts)
    matcher = cells.each(found, np.int8)
    sheet.refuse(matcher == _BAD, "role", "roles are matcher and non-matcher")
    return matcher


def trial_numbers(sheet: Sheet) -> NDArray[np.int64]:
    cells = sheet.columns["trial"]
    numbers = cells.each(map(_trial_number, cells.texts), np.float64)
    sheet.refuse(np.isnan(numbers), "trial", "it must be a whole number, such as 1200")
    return numbers.astype(np.int64)


def _trial_number(text: str) -> float:
    if text.isdecimal() and len(text) < 16:
        return int(text)
    # 1,000 and 1.000 could each be one or a thousand.
    found = re.fullmatch(r"'?([+-]?[0-9]{1,15})([.,](0|00|0{4,}))?", text.strip())
    return int(found[1]) if found else np.nan
