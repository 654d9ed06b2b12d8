"""Blocks of rows as the text of a table, of CSV or of JSON."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from rsp_core.files.escaping import escape
from rsp_core.query.rows import Block, Column
from rsp_core.query.texts import printed


def as_table(blocks: Iterable[Block]) -> Iterator[str]:
    """The first block sets the widths, so that printing need not wait for the last."""
    layout = ""
    for block in blocks:
        cells = [_cells(each, partial(printed, digits=each.digits)) for each in block.values()]
        if not layout:
            layout = "  ".join(
                f"%{max(len(name), *map(len, column))}s"
                for name, column in zip(block, cells, strict=True)
            )
            yield layout % tuple(block) + "\n"
        yield "".join([layout % row + "\n" for row in zip(*cells, strict=True)])


def as_csv(blocks: Iterable[Block]) -> Iterator[str]:
    for number, block in enumerate(blocks):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerows([] if number else [map(escape, block)])
        writer.writerows(zip(*(_cells(each, _csv_cell) for each in block.values()), strict=True))
        yield text.getvalue()


def as_json(blocks: Iterable[Block]) -> Iterator[str]:
    """A list of objects, one to a line."""
    yield "["
    for number, block in enumerate(blocks):
        keys = (json.dumps(name).replace("%", "%%") for name in block)
        layout = "\n{" + ", ".join(f"{key}: %s" for key in keys) + "}"
        rows = zip(*(_cells(each, _json_cell) for each in block.values()), strict=True)
        yield "," * bool(number) + ",".join([layout % row for row in rows])
    yield "\n]\n"


def _cells(column: Column, spell: Callable[[Any], str]) -> list[str]:
    spelt = np.array(list(map(spell, column.values.tolist())), object)
    cells: list[str] = spelt[column.places].tolist()
    return cells


def _csv_cell(value: object) -> str:
    if isinstance(value, float) and not math.isnan(value):
        return repr(value)
    return escape(value) if isinstance(value, str) else printed(value)


def _json_cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else "null"
    return json.dumps(value, ensure_ascii=False)


FORMATS = {"table": as_table, "csv": as_csv, "json": as_json}
