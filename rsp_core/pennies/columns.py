"""Which columns of a table hold what."""

import difflib
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from rsp_core.model import values
from rsp_core.pennies.defaults import ROLES

# Read whenever they are there. Trial numbers must be, or rows out of order would pass unnoticed.
_ALWAYS = "trial", "simulated_model"
_OWN = "player", "sequence", "condition", "reward", "opponent", "role"


def fold(text: str) -> str:
    """What is left of a name or value without its case and its stray spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()).casefold())


def _fold_name(name: str) -> str:
    return fold(name.replace("_", " "))


def is_matcher(text: str) -> bool | None:
    """None if the text is not a role."""
    letters = "".join(filter(str.isalpha, text.casefold()))
    return {"matcher": True, "nonmatcher": False, "mismatcher": False}.get(letters)


class Columns(NamedTuple):
    """The options of `read`."""

    choice: str | None = None
    reward: str | None = None
    opponent: str | None = None
    role: str | None = None
    player: str | None = None
    sequence: tuple[str, ...] = ()
    trial: str | None = None
    condition: str | None = None
    sheet: str | None = None
    missed: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @classmethod
    def checked(cls, **given: Any) -> Self:
        if unknown := [key for key in given if key not in cls._fields]:
            raise TypeError(f"there is no option {unknown[0]!r}; columns: {', '.join(cls._fields)}")
        options: dict[str, Any] = {}
        for key, value in given.items():
            if value is not None and cls._field_defaults[key] == ():
                listed = values.plain(value) if values.is_list(value) else [value]
                options[key] = tuple(_text(key, each) for each in listed)
            elif value is not None:
                options[key] = _text(key, value)
        columns = cls(**options)
        if columns.role is not None and is_matcher(columns.role) is None:
            raise ValueError(values.complaint("role", columns.role, " or ".join(ROLES)))
        if columns.choice and columns.opponent and not (columns.reward or columns.role):
            raise ValueError("without a reward column, wins need the role: matcher or non-matcher")
        for other in "reward", "opponent":
            if columns.choice and fold(columns.choice) == fold(getattr(columns, other) or ""):
                raise ValueError(f"choice and {other} name the same column, {columns.choice!r}")
        return columns

    def wanted(self) -> tuple[dict[str, str], dict[str, str]]:
        """Names in the table by their use: those that it must have, and those that it may."""
        keys = "reward", "opponent", "player", "trial", "condition"
        needed = {"choice": self.choice or "choice"}
        needed |= {key: getattr(self, key) for key in keys if getattr(self, key)}
        needed |= {f"sequence {index}": name for index, name in enumerate(self.sequence)}
        if self.choice and not (self.reward or self.opponent):
            needed["reward"] = "reward"
        optional = [*_ALWAYS, *(() if self.choice else _OWN)]
        return needed, {key: key for key in optional if not getattr(self, key, None)}

    def matches(self, header: Sequence[str]) -> int:
        """How many of the needed columns a row names."""
        names = set(map(_fold_name, header))
        return sum(_fold_name(name) in names for name in self.wanted()[0].values())

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each column that will be read."""
        needed, optional = self.wanted()
        folded = list(map(_fold_name, header))
        found = {}
        for key, name in (needed | optional).items():
            places = [i for i, cell in enumerate(folded) if cell == _fold_name(name)]
            if len(places) > 1:
                places = [i for i in places if header[i].strip() == name] or places
            if len(places) > 1:
                numbers = " and ".join(str(i + 1) for i in places)
                raise ValueError(f"columns {numbers} are each called {name!r}")
            if places:
                found[key] = places[0]
            elif key in needed:
                raise ValueError(_absence(key.split()[0], name, header))
        role = "role" in found or self.role
        if "reward" not in found and not ("opponent" in found and role):
            raise ValueError("wins need a reward column, or the opponent's column and the role")
        return found


def _absence(key: str, name: str, header: Sequence[str]) -> str:
    names = [cell.strip()[:40] for cell in header if cell.strip()]
    near = difflib.get_close_matches(name, names, n=1)
    hint = f"Did you mean {near[0]!r}?" if near else f"Name the {key} column (--{key})."
    listed = ", ".join(map(repr, names[:30])) + ", …" * (len(names) > 30)
    return f"there is no column {name!r}. {hint} Columns: {listed}"


def _text(key: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise TypeError(values.complaint(key, value, "a name"))
    return str(value)
