"""Drawing in the common style, and writing pictures."""

from contextlib import AbstractContextManager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from rsp_core.figures import style
from rsp_core.runtime.drafts import atomically

_SUFFIXES = ".png", ".pdf", ".svg"


def styled() -> AbstractContextManager[None]:
    return matplotlib.rc_context(style.SETTINGS)


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"{path} must end in one of {', '.join(_SUFFIXES)}")


def save(figure: Figure, path: Path) -> None:
    with atomically(path) as draft:
        figure.savefig(draft)
