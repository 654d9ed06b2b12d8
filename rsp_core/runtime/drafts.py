"""Writing files so that they appear whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PREFIX = ".partial-"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_PROBE_BYTES = 2**22


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only once it is complete and on disk."""
    with drafting(path) as draft:
        yield draft
        publish(draft, path)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a path to write to, in a temporary folder beside `path`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=_PREFIX, dir=path.parent, ignore_cleanup_errors=True
        ) as folder:
            draft = Path(folder, path.name)
            try:
                yield draft
            except RuntimeError, PermissionError:
                # netCDF reports a full disk as one of these. Writing more reveals the cause.
                with draft.open("ab") as file:
                    file.write(os.urandom(_PROBE_BYTES))
                raise
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise OSError(
            f"there is no room to write in {path.parent} ({error.strerror}). Earlier results are "
            "unharmed. Free some space, perhaps with `rsp prune`, and run the same command again."
        ) from None


def publish(draft: Path, path: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def discard_drafts(folder: Path) -> None:
    """Remove what killed jobs left behind."""
    for draft in folder.glob(f"{_PREFIX}*"):
        shutil.rmtree(draft, ignore_errors=True)
