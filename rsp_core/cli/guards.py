"""Where the workflow overrides Snakemake's own ways of guarding outputs.

These reach into Snakemake, whose settings a Snakefile cannot otherwise choose.
tests/cli/test_failures.py fails if they stop working.
"""

from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

from snakemake.persistence import FileBackupMixin

from rsp_core.sweep.store import Layout


def recover_from_kills(workflow: Any) -> None:
    """After a `kill -9`, Snakemake would stop to ask for --unlock, then for --rerun-incomplete.

    The lock on the results folder does the work of its own, and cannot be left behind.
    """
    execute = workflow.execute

    def recovering(*arguments: object, **keywords: object) -> object:
        workflow.execution_settings.lock = False
        workflow.dag_settings.force_incomplete = True
        return execute(*arguments, **keywords)

    workflow.execute = recovering


def leave_results_alone(layout: Layout) -> None:
    """Snakemake copies an output marked `update` aside, and after a failure copies it back.

    That doubles the disk that a results file needs, and on a full disk the copy back ruins it.
    A job replaces such a file only with a complete one, so there is nothing to restore.
    """
    folders = layout.folder, layout.pennies
    for name in "backup_output", "restore_output":
        setattr(FileBackupMixin, name, _outside(folders, getattr(FileBackupMixin, name)))


def _outside(
    folders: Container[Path], method: Callable[[object, Path], object]
) -> Callable[..., object]:
    def guarded(self: object, path: Path) -> object:
        return path.exists() if path.parent in folders else method(self, path)

    return guarded
