"""Reading a config file, strictly."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from rsp_core.model.values import complaint, distinct, positive
from rsp_core.sweep import store
from rsp_core.sweep.pennies import Pennies
from rsp_core.sweep.schema import Section
from rsp_core.sweep.sections import Derivatives, Domains, Estimators, Onsets, Request, Sweep

_PLAIN_NAME = re.compile(r"\w[\w.-]{0,59}")
# The config's keys, with the word for one of their entries, and its model.
_KINDS: dict[str, tuple[str, type[Request]]] = {
    "sweeps": ("sweep", Sweep),
    "onsets": ("onset", Onsets),
    "domains": ("domains entry", Domains),
    "derivatives": ("derivatives entry", Derivatives),
    "estimators": ("estimators entry", Estimators),
}


def _entries(kind: str) -> Any:
    return Field({}, min_length=1, description=f"a mapping of names to {kind}")


class _File(Section):
    results: str = Field("results", description="a folder's path, as text")
    checkpoint_seconds: Any = 300
    sweeps: dict[Any, Any] = _entries("sweeps")
    onsets: dict[Any, Any] = _entries("onsets")
    domains: dict[Any, Any] = _entries("domains")
    derivatives: dict[Any, Any] = _entries("derivatives")
    estimators: dict[Any, Any] = _entries("estimators")
    pennies: Any = None


class Config(Section):
    results: Path
    checkpoint_seconds: float
    sweeps: dict[str, Sweep]
    onsets: dict[str, Onsets]
    domains: dict[str, Domains]
    derivatives: dict[str, Derivatives]
    estimators: dict[str, Estimators]
    pennies: Pennies | None = None

    @property
    def layout(self) -> store.Layout:
        return store.Layout(self.results)

    @property
    def requests(self) -> dict[str, Request]:
        return {name: entry for kind in _KINDS for name, entry in getattr(self, kind).items()}

    def digest(self) -> str:
        """Identifies what the report should show."""
        entries = [(name, request.digest()) for name, request in self.requests.items()]
        entries += [("pennies", str(bool(self.pennies.files)))] if self.pennies else []
        return store.digest(repr(entries).encode()).hex()


def read_config(path: Path) -> Config:
    """Check every section. A ValueError names the file, the section and the fault."""
    where = str(path)
    sections: dict[str, dict[str, Any]] = {kind: {} for kind in _KINDS}
    pennies = None
    try:
        file = _File.read("the config", _load(path))
        results = _results_folder(file.results)
        seconds = positive("checkpoint_seconds", file.checkpoint_seconds)
        if names := [name for kind in _KINDS for name in getattr(file, kind)]:
            distinct("the config", names, _file_name)
        elif "pennies" not in file.model_fields_set:
            raise ValueError("the config lacks the key 'sweeps'")
        for key, (word, model) in _KINDS.items():
            for name, section in getattr(file, key).items():
                where = f"{path}, {word} {name}"
                sections[key][name] = model.read(f"the {word}", section)
                sections[key][name].check()
        if "pennies" in file.model_fields_set:
            where = f"{path}, pennies"
            pennies = Pennies.read("the section", {} if file.pennies is None else file.pennies)
            pennies.check(store.Layout(results))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{where}: {error}") from None
    return Config(results=results, checkpoint_seconds=seconds, pennies=pennies, **sections)


def _load(path: Path) -> object:
    # Text pasted from a web page has no-break spaces, which YAML would read as letters.
    content = path.read_bytes().replace("\N{NO-BREAK SPACE}".encode(), b" ")
    try:
        return YAML(typ="safe", pure=True).load(content)
    except MarkedYAMLError as error:
        context = (
            f" ({error.context}, from line {error.context_mark.line + 1})"
            if error.context_mark
            else ""
        )
        raise ValueError(f"line {error.problem_mark.line + 1}: {error.problem}{context}") from None
    except YAMLError as error:
        raise ValueError(f"not UTF-8 or UTF-16 text: {str(error).splitlines()[0]}") from None


def _results_folder(text: str) -> Path:
    # Snakemake would read braces as wildcards.
    if not text.strip() or not text.isprintable() or {"{", "}"} & set(text):
        raise ValueError(complaint("results", text, "a folder's path, without braces"))
    return Path(text).expanduser()


def _file_name(_: str, name: object) -> str:
    """The name in one case, since some file systems do not tell cases apart."""
    if not isinstance(name, str):
        raise TypeError(f"the sweep name {name} is not read as text; put it in quotes")
    if not _PLAIN_NAME.fullmatch(name):
        allowed = "a plain file name: up to 60 letters, digits or _, with - or . after the first"
        raise ValueError(complaint("a sweep's name", name, allowed))
    return name.casefold()
