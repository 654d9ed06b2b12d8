"""From users' files and tables to one checked table of trials."""

import difflib
import fnmatch
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rsp_core.files.escaping import unescape
from rsp_core.model import values
from rsp_core.pennies import cells
from rsp_core.pennies.cells import UNKNOWN
from rsp_core.pennies.columns import Columns, fold, is_matcher
from rsp_core.pennies.defaults import MAX_TRIALS, ROLES
from rsp_core.pennies.sheets import Cells, Sheet, from_file, from_frame


def read(source: Any, **options: Any) -> pd.DataFrame:
    """A row for each trial, in order, from a path, a list of paths, a DataFrame or a Dataset.

    The options choice, reward, opponent, player, sequence (one or several), trial and condition
    name columns. Without `choice`, columns of those very names are used. `role` is "matcher" or
    "non-matcher", `sheet` picks a workbook's sheet, `missed` lists further marks of a missed
    trial, and `exclude` lists players, or patterns such as "pilot*".
    """
    columns = Columns.checked(**options)
    notes = source.attrs if isinstance(source, pd.DataFrame) else {}
    sheets = [_name_rows(sheet, name) for sheet, name in _sheets(source, columns)]
    sheets, excluded = _without(sheets, columns.exclude)
    sheets = [_only_trials(sheet) for sheet in sheets]
    missed = set(map(cells.label, columns.missed))
    labels = cells.choice_labels(sheets, missed)
    table = _labels(sheets)
    numbers = [_numbers(sheet, columns, labels, missed) for sheet in sheets]
    table |= {key: np.concatenate([each[key] for each in numbers]) for key in numbers[0]}
    if not (table["reward"] != UNKNOWN).any():
        raise ValueError(f"{sheets[0].name} holds no trial with both a choice and an outcome")

    order = _order(sheets, table)
    table["role"] = pd.Categorical.from_codes(table["role"], pd.Index(ROLES[::-1]))
    for key in "choice", "reward", "opponent":
        table[key] = pd.arrays.IntegerArray(table[key], table[key] == UNKNOWN)
    trials = pd.DataFrame({k: v[order] for k, v in table.items() if not pd.isna(v).all()})
    trials.attrs = {
        "choices": notes.get("choices", labels) if labels == ["0", "1"] else labels,
        "excluded": [*notes.get("excluded", []), *excluded],
    }
    return trials


def _paths(source: Any) -> list[Path]:
    listed = source if values.is_list(source) else [source]
    paths = list(listed)
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        allowed = "a path, a list of paths, a DataFrame or a Dataset"
        raise TypeError(values.complaint("the trials", source, allowed))
    return [Path(path).expanduser() for path in paths]


def _sheets(source: Any, columns: Columns) -> list[tuple[Sheet, str]]:
    """Each with the name of its player, should it have no column for that."""
    if hasattr(source, "to_dataframe"):
        source = source.to_dataframe()
    if isinstance(source, pd.DataFrame):
        return [(from_frame(source, columns), "player")]
    paths = _paths(source)
    sheets: list[Sheet] = []
    seen: dict[object, Path] = {}
    trials = 0
    for path in paths:
        if not path.is_file():
            raise FileNotFoundError(f"{path} is not a file")
        sheets.append(sheet := from_file(path, columns))
        # Two players may chance to play alike, but a named player's trials would count twice.
        same = path.resolve() if "player" not in sheet.columns else _digest(path)
        if same in seen:
            raise ValueError(f"{path} is the same as {seen[same]}; give it once")
        seen[same] = path
        trials += len(sheet.rows)
        if trials > MAX_TRIALS:
            raise ValueError(f"the files have more than the limit of {MAX_TRIALS:,} trials")
    return list(zip(sheets, _short_names(paths), strict=True))


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _short_names(paths: Sequence[Path]) -> list[str]:
    whole = [Path(os.path.normpath(path.absolute())) for path in paths]
    parent = os.path.commonpath([path.parent for path in whole])
    inner = [path.relative_to(parent) for path in whole]
    for names in [p.stem for p in inner], [str(p.with_suffix("")) for p in inner], map(str, inner):
        if len(set(map(fold, listed := list(names)))) == len(paths):
            return listed
    raise ValueError("two of the files' names differ only in case or spaces; rename one")


def _name_rows(sheet: Sheet, name: str) -> Sheet:
    same = sheet.constant(name)
    origin = {"file": same} if "player" in sheet.columns else {"player": same}
    return sheet._replace(columns=sheet.columns | origin)


def _without(sheets: list[Sheet], patterns: Sequence[str]) -> tuple[list[Sheet], list[str]]:
    if not patterns:
        return sheets, []
    known = {fold(n): n for n in cells.names([s.columns["player"] for s in sheets]).categories}
    gone: set[str] = set()
    for pattern in patterns:
        key = fold(pattern)
        if not (found := [key] if key in known else fnmatch.filter(known, key)):
            near = difflib.get_close_matches(pattern, known.values(), n=5, cutoff=0)
            raise ValueError(f"there is no player {pattern!r} to exclude; nearest: {near}")
        gone.update(found)
    if len(gone) == len(known):
        raise ValueError("every player is excluded")
    kept = []
    for sheet in sheets:
        players = sheet.columns["player"]
        stays = (fold(unescape(text.strip())) not in gone for text in players.texts)
        kept.append(sheet.only(players.each(stays, np.bool_)))
    pairs = zip(kept, sheets, strict=True)
    kept = [after for after, before in pairs if after.rows.size or not before.rows.size]
    return kept, [name for key, name in known.items() if key in gone]


def _only_trials(sheet: Sheet) -> Sheet:
    """Where trials are numbered, a row with no number, choice or reward is something else."""
    if "trial" in sheet.columns:
        keys = {"trial", "choice", "reward"} & sheet.columns.keys()
        sheet = sheet.only(~np.all([cells.is_blank(sheet.columns[key]) for key in keys], axis=0))
    if not sheet.rows.size:
        raise ValueError(f"{sheet.name} holds no trial")
    for key, column in sheet.columns.items():
        if key.startswith(("player", "sequence", "condition")):
            sheet.refuse(cells.is_blank(column), key, "every trial needs one")
    return sheet


def _labels(sheets: Sequence[Sheet]) -> dict[str, Any]:
    def names(key: str, absent: str) -> pd.Categorical[str]:
        return cells.names([s.columns.get(key) or s.constant(absent) for s in sheets])

    conditions = any("condition" in sheet.columns for sheet in sheets)
    return {
        "player": names("player", ""),
        "condition": names("condition", "none" if conditions else ""),
        "sequence": cells.names([_sequences(sheet, len(sheets) > 1) for sheet in sheets]),
        "simulated_model": names("simulated_model", ""),
    }


def _sequences(sheet: Sheet, several_files: bool) -> Cells:
    """No sequence spans two files."""
    wanted = ("file", "sequence") if several_files else "sequence"
    joined = sheet.constant("")
    for key in sorted(key for key in sheet.columns if key.startswith(wanted)):
        codes, texts = sheet.columns[key]
        combined, pairs = pd.factorize(joined.codes.astype(np.int64) * len(texts) + codes)
        parts = [(joined.texts[p // len(texts)], texts[p % len(texts)].strip()) for p in pairs]
        joined = Cells(combined.astype(np.int32), [" / ".join(filter(None, p)) for p in parts])
    return joined._replace(texts=[text or "1" for text in joined.texts])


def _numbers(
    sheet: Sheet, columns: Columns, labels: Sequence[str], missed: set[str]
) -> dict[str, NDArray[Any]]:
    found, size = sheet.columns, len(sheet.rows)
    unknown = np.full(size, UNKNOWN, np.int8)
    choice = cells.choices(found["choice"], labels)
    opponent = cells.choices(found["opponent"], labels) if "opponent" in found else unknown
    role = cells.roles(sheet) if "role" in found else unknown
    role = np.full(size, is_matcher(columns.role), np.int8) if columns.role else role
    if "reward" in found:
        reward = cells.rewards(sheet, choice != UNKNOWN, missed)
    else:
        known = (choice != UNKNOWN) & (opponent != UNKNOWN)
        sheet.refuse(known & (role == UNKNOWN), "role", "wins follow from it")
        reward = np.where(known, (choice == opponent) == role, unknown)
    trial = cells.trial_numbers(sheet) if "trial" in found else np.zeros(size, np.int64)
    return {"trial": trial, "choice": choice, "reward": reward, "opponent": opponent, "role": role}


def _order(sheets: Sequence[Sheet], table: dict[str, Any]) -> NDArray[np.intp]:
    """Number the trials that have no number, and sort them all. A repeat is an error."""
    player, condition, sequence = (table[k].codes for k in ("player", "condition", "sequence"))
    sizes = [len(sheet.rows) for sheet in sheets]
    if (unnumbered := np.repeat(["trial" not in s.columns for s in sheets], sizes)).any():
        counted = pd.Series(player).groupby([player, sequence]).cumcount().to_numpy() + 1
        table["trial"] = np.where(unnumbered, counted, table["trial"])
    keys = table["trial"], sequence, condition, player
    order: NDArray[np.intp] = np.lexsort(keys)
    repeats = np.flatnonzero(np.all([np.diff(key[order]) == 0 for key in keys], axis=0))
    if repeats.size:
        place = repeats[order[repeats + 1].argmin()]
        first, second = order[place : place + 2]
        owner = int(np.searchsorted(np.cumsum(sizes), second, "right"))
        sheet, offset = sheets[owner], sum(sizes[:owner])
        raise sheet.fault(
            second - offset,
            f"trial {table['trial'][second]} of {table['player'][second]!r} repeats row "
            f"{sheet.rows[first - offset]}. If the numbers restart, name the columns that tell "
            "players and sequences apart (--player, --sequence)",
        )
    return order
