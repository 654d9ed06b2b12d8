"""The attributes of the Climate and Forecast (CF) conventions that apply to our results.

Every quantity is a pure number, so none has `units`.
"""

from collections.abc import Collection, Hashable

import numpy as np
from numpy.typing import DTypeLike

from rsp_core import __version__
from rsp_core.model.game import MOVES

_CODES = {"remembered_move": MOVES, "reply": (*MOVES, "tie")}


def file_attributes(title: str) -> dict[str, object]:
    return {"Conventions": "CF-1.12", "title": title, "source": f"rsp_core {__version__}"}


def variable_attributes(
    name: Hashable, kind: DTypeLike, others: Collection[Hashable]
) -> dict[str, object]:
    """`others` are the names of the file's variables."""
    attributes: dict[str, object] = {}
    if f"{name}_error" in others:
        attributes["ancillary_variables"] = f"{name}_error"
    boolean = np.dtype(kind) == bool
    meanings = ("false", "true") if boolean else _CODES.get(str(name))
    if meanings and np.dtype(kind).kind in "bif":
        attributes["flag_values"] = np.arange(len(meanings), dtype=np.int8 if boolean else kind)
        attributes["flag_meanings"] = " ".join(meanings)
    return attributes
