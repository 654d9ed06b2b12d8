"""The config's `pennies` section: which trials to analyse and fit, and how."""

import glob
import hashlib
from pathlib import Path
from typing import Any

from pydantic import Field

from rsp_core.files.versions import PENNIES_FORMAT_VERSION
from rsp_core.model import values
from rsp_core.pennies import defaults
from rsp_core.pennies.columns import Columns
from rsp_core.pennies.game import Settings
from rsp_core.pennies.options import Search, check_surrogates
from rsp_core.pennies.simulation import Pairing
from rsp_core.sweep import store
from rsp_core.sweep.schema import Section

# Each job's files. The third is netCDF, is written last, and holds the digest.
OUTPUTS = {"analyse": defaults.ANALYSIS_FILES, "fit": defaults.FIT_FILES}
_OPTIONS = {"analyse": ("surrogates", "seed"), "fit": ("models", "starts", "folds", "seed")}
_SIMULATION = "matcher", "non_matcher", "pairs", "turns", "win_if_equal", "win_if_different"


class Pennies(Section):
    files: str | list[str] | None = Field(
        default=None, description="a path or pattern, or a list of them"
    )
    choice: Any = None
    reward: Any = None
    opponent: Any = None
    role: Any = None
    player: Any = None
    sequence: Any = None
    trial: Any = None
    condition: Any = None
    sheet: Any = None
    missed: Any = None
    exclude: Any = None

    matcher: Any = defaults.MODEL
    non_matcher: Any = defaults.MODEL
    pairs: Any = defaults.PAIRS
    turns: Any = defaults.TURNS
    win_if_equal: Any = defaults.WIN_IF_EQUAL
    win_if_different: Any = defaults.WIN_IF_DIFFERENT

    surrogates: Any = defaults.SURROGATES
    models: Any = None
    starts: Any = defaults.STARTS
    folds: Any = defaults.FOLDS
    seed: Any = 0

    def check(self, layout: store.Layout) -> None:
        if "files" in self.model_fields_set and not self.files:
            raise ValueError(values.complaint("files", self.files, "at least one path"))
        idle = _SIMULATION if self.files else [key for key in Columns._fields if key != "exclude"]
        if unused := [key for key in idle if key in self.model_fields_set]:
            kind = "simulated pairs, so cannot go with" if self.files else "your data, so needs"
            raise ValueError(f"{unused[0]} is for {kind} the key 'files'")
        Columns.checked(**self.columns())
        check_surrogates(self.surrogates)
        Search.checked(self.models, self.starts, self.folds, self.seed)
        self.pairing()
        for path in self.paths():
            if path.resolve().parent == layout.pennies.resolve():
                raise ValueError(f"{path} lies among the results, which are replaced; move it")

    def pairing(self) -> Pairing:
        settings = Settings.checked(self.turns, self.win_if_equal, self.win_if_different, self.seed)
        return Pairing.checked(self.matcher, self.non_matcher, self.pairs, settings)

    def paths(self) -> list[Path]:
        found: list[Path] = []
        for pattern in [self.files] if isinstance(self.files, str) else self.files or []:
            path = Path(pattern).expanduser()
            matches = [path] if path.is_file() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
            # An open workbook has a lock file beside it.
            files = sorted(m for m in matches if m.is_file() and not m.name.startswith("~$"))
            if not files:
                raise ValueError(f"no file matches {pattern!r}")
            found += files
        return list(dict.fromkeys(found))

    def columns(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in Columns._fields}

    def options(self, job: str) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _OPTIONS[job]} | self.columns()

    def digests(self) -> dict[str, str]:
        """They identify what each job's files should hold, by the data's content."""
        source: object = [(str(path), _content(path)) for path in self.paths()]
        if not self.files:
            matcher, other, *rest = self.pairing()
            source = str(matcher), str(other), rest
        versions = PENNIES_FORMAT_VERSION, defaults.METHODS_VERSION
        return {
            job: store.digest(repr((versions, source, self.options(job))).encode()).hex()
            for job in OUTPUTS
        }


def _content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
