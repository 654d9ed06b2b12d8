"""Taking the wanted columns out of a text file, a workbook or a DataFrame, as text."""

import csv
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy import python_calamine as calamine

from rsp_core.files.escaping import ENCODING
from rsp_core.pennies.columns import Columns, fold
from rsp_core.pennies.defaults import MAX_TRIALS

_WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods"
_DELIMITERS = ",;\t"
_HEADER_ROWS = 100  # The header is among the first so many.

type NumberedRows = Iterator[tuple[int, list[str]]]


class Cells(NamedTuple):
    """A column: each row's index into its distinct texts."""

    codes: NDArray[np.int32]
    texts: list[str]

    def each(self, results: Iterable[Any], dtype: type) -> NDArray[Any]:
        """Spread a result for each text over the rows."""
        return np.fromiter(results, dtype, len(self.texts))[self.codes]

    def text(self, index: int) -> str:
        return self.texts[int(self.codes[index])].strip()


class Sheet(NamedTuple):
    name: str
    rows: NDArray[Any]  # As people would number them.
    columns: dict[str, Cells]

    def only(self, kept: NDArray[np.bool_]) -> Sheet:
        columns = {key: Cells(c.codes[kept], c.texts) for key, c in self.columns.items()}
        return Sheet(self.name, self.rows[kept], columns)

    def constant(self, text: str) -> Cells:
        return Cells(np.zeros(len(self.rows), np.int32), [text])

    def fault(self, index: int, cause: str) -> ValueError:
        return ValueError(f"{self.name}, row {self.rows[index]}: {cause}")

    def refuse(self, bad: NDArray[np.bool_], key: str, remedy: str) -> None:
        """Stop at the first bad row, and quote its cell."""
        if bad.any():
            index = int(bad.argmax())
            text = self.columns[key].text(index)
            found = repr(text[:60]) if text else "empty"
            raise self.fault(index, f"the {key.split()[0]} is {found}; {remedy}")


def from_frame(frame: pd.DataFrame, columns: Columns) -> Sheet:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    _check_size("the table", len(frame))
    try:
        places = columns.locate(list(map(str, frame.columns)))
    except ValueError as error:
        raise ValueError(f"the table: {error}") from None
    cells = {}
    for key, place in places.items():
        codes, distinct = pd.factorize(frame.iloc[:, place])
        cells[key] = Cells((codes + 1).astype(np.int32), ["", *map(_text, distinct.tolist())])
    return Sheet("the table", frame.index.to_numpy(), cells)


def from_file(path: Path, columns: Columns) -> Sheet:
    if path.suffix.lower() in _WORKBOOKS:
        return _from_workbook(path, columns)
    csv.field_size_limit(2**31 - 1)
    try:
        ranked = {each: _best_row(_lines(path, each, False), columns) for each in _DELIMITERS}
        delimiter = max(ranked, key=lambda each: ranked[each][0])
        return _take(str(path), _lines(path, delimiter, True), ranked[delimiter][1], columns)
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8' or xlsx") from None


def _lines(path: Path, delimiter: str, strict: bool) -> NumberedRows:
    with path.open(encoding=ENCODING, newline="") as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
        number = 0
        try:
            yield from ((number := row, cells) for row, cells in enumerate(reader, 1))
        except csv.Error as error:
            raise ValueError(f"{path}, row {number + 1}: a stray quote ({error})") from None


def _from_workbook(path: Path, columns: Columns) -> Sheet:
    try:
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        names = [n for n in book.sheet_names if fold(n) == fold(columns.sheet or n)]
        tabs = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except calamine.CalamineError as error:
        raise ValueError(f"{path} is not a readable workbook: {error}") from None
    if not tabs:
        raise ValueError(f"{path} has no sheet {columns.sheet!r}: {', '.join(book.sheet_names)}")

    def rows(name: str) -> NumberedRows:
        filled = tabs[name].iter_rows() if tabs[name].height else ()
        return enumerate((list(map(_text, cells)) for cells in filled), 1)

    ranked = {name: _best_row(rows(name), columns) for name in tabs}
    full = [name for name in tabs if ranked[name][0][0] == len(columns.wanted()[0])]
    if len(full) > 1:
        raise ValueError(f"{path} has trials in the sheets {', '.join(full)}; choose one (--sheet)")
    name = max(ranked, key=lambda each: ranked[each][0])
    label = f"{path}, sheet {name}" if len(book.sheet_names) > 1 else str(path)
    return _take(label, rows(name), ranked[name][1], columns)


def _best_row(rows: NumberedRows, columns: Columns) -> tuple[tuple[int, int], int]:
    """How well the likeliest header fits, and its number. Titles and notes may come before it."""
    ranked = (
        ((columns.matches(cells), sum(bool(cell.strip()) for cell in cells)), number)
        for number, cells in islice(rows, _HEADER_ROWS)
    )
    return max(ranked, key=lambda each: (each[0], -each[1]), default=((0, 0), 0))


def _take(name: str, rows: NumberedRows, start: int, columns: Columns) -> Sheet:
    header = next((cells for number, cells in rows if number == start), [])
    if not "".join(header).strip():
        raise ValueError(f"{name} is empty")
    try:
        places = columns.locate(header)
    except ValueError as error:
        raise ValueError(f"{name}, row {start}: {error}") from None
    width = len(header)
    numbers = array("i")
    store: list[tuple[int, array[int], dict[str, int]]]
    store = [(place, array("i"), {}) for place in places.values()]
    for number, cells in rows:
        if not any(map(str.strip, cells)) or (cells == header and "trial" in places):
            continue
        if len(cells) != width:
            cells = _fit(cells, width, f"{name}, row {number}")
        numbers.append(number)
        for place, codes, texts in store:
            codes.append(texts.setdefault(cells[place], len(texts)))
        if number > MAX_TRIALS:
            _check_size(name, len(numbers))
    taken = [Cells(np.array(codes, np.int32), [*map(_text, texts)]) for _, codes, texts in store]
    return Sheet(name, np.array(numbers), dict(zip(places, taken, strict=True)))


def _fit(cells: Sequence[str], width: int, where: str) -> list[str]:
    if any(map(str.strip, cells[width:])):
        raise ValueError(
            f"{where}: {len(cells)} cells under a header of {width}; a value that holds the "
            "delimiter needs quotes"
        )
    return [*cells, *[""] * (width - len(cells))]


def _check_size(name: str, rows: int) -> None:
    if rows > MAX_TRIALS:
        raise ValueError(f"{name} has more than the limit of {MAX_TRIALS:,} trials")


def _text(value: object) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return str(whole).replace("\0", "")  # Fixed-width exports pad with NULs.
