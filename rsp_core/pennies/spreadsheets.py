"""Writing tables so that a spreadsheet runs no name as a formula."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

lazy import pandas as pd
lazy import xlsxwriter

from rsp_core.files.escaping import ENCODING, escape
from rsp_core.runtime.drafts import atomically


def write_csv(table: pd.DataFrame, path: Path) -> None:
    texts = table.select_dtypes(["str", "object", "category"])
    safe = table.assign(
        **{str(k): text.map(escape, na_action="ignore") for k, text in texts.items()}
    )
    safe.to_csv(path, index=False, encoding=ENCODING, float_format="%.10g")


def write_new(path: Path, make: Callable[[], pd.DataFrame]) -> int:
    """Write trials to a file that does not exist, and return their number."""
    check_new(path)
    table = make()
    with atomically(path) as draft:
        write_csv(table, draft)
        check_new(path)
    return len(table)


def check_new(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise ValueError(f"games are written as CSV, so {path} must end in .csv")
    if os.path.lexists(path):
        raise FileExistsError(
            f"{path} exists, and games are never overwritten; choose another name"
        )


def write_tables(tables: Mapping[str, pd.DataFrame], workbook: Path) -> None:
    """A CSV file for each, and all in a workbook, where a name such as 007 stays as it is."""
    for name, table in tables.items():
        with atomically(workbook.with_name(f"{name}.csv")) as draft:
            write_csv(table, draft)
    with (
        atomically(workbook) as draft,
        xlsxwriter.Workbook(draft, {"constant_memory": True, "tmpdir": draft.parent}) as book,
    ):
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, table.shape[1], 18)
            sheet.write_row(0, 0, list(table))
            cells = table.astype(object).where(table.notna(), None)
            for number, row in enumerate(cells.itertuples(index=False), 1):
                sheet.write_row(number, 0, row)
