"""The `rsp pennies` commands."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
lazy from tabulate import tabulate

from rsp_core import pennies as api
from rsp_core.pennies import defaults
lazy from rsp_core.cli.errors import short_errors
lazy from rsp_core.pennies import spreadsheets, tables

type Command = Callable[..., None]

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _column(name: str, text: str, *, multiple: bool = False) -> Callable[[Command], Command]:
    return click.option(f"--{name}", metavar="COL", multiple=multiple, help=text)


_game = _together(
    click.option("--turns", default=defaults.TURNS, help="Turns in a game."),
    click.option(
        "--win-if-equal",
        default=defaults.WIN_IF_EQUAL,
        help="The matcher's chance to win if the choices are equal.",
    ),
    click.option(
        "--win-if-different", default=defaults.WIN_IF_DIFFERENT, help="And if they differ."
    ),
)
_data = _together(
    click.argument("files", metavar="FILE...", type=_FILE, nargs=-1, required=True),
    click.option(
        "--out",
        metavar="DIR",
        type=click.Path(file_okay=False, path_type=Path),
        required=True,
        help="The folder for the results.",
    ),
    _column("choice", "The player's choice, in any two labels."),
    _column("reward", "0 and 1, ±1, or true and false."),
    _column("opponent", "The opponent's choice."),
    click.option("--role", metavar="matcher|non-matcher", help="The player's role."),
    _column("player", "Without it, each file is one player."),
    _column("sequence", "Tells a player's sequences apart. May be repeated.", multiple=True),
    _column("trial", "The trial's number, if that column is not called `trial`."),
    _column("condition", "Results are given for each of its values."),
    click.option("--sheet", metavar="NAME", help="In a workbook with trials on several."),
    click.option("--missed", metavar="LABEL", multiple=True, help="Marks a missed trial."),
    click.option(
        "--exclude",
        metavar="PLAYER",
        multiple=True,
        help="A name, or a pattern such as 'pilot*'. May be repeated.",
    ),
    click.option("--seed", default=0, help="Of the surrogates or the starts."),
    click.option("--workers", type=int, help="Threads.  [default: all cores]"),
)


@click.group(context_settings={"show_default": True})
def pennies() -> None:
    """Play matching pennies, analyse the play, and fit learning rules to it."""


@pennies.command()
@click.option("--out", type=_NEW_FILE, help="A new CSV file.  [default: named by the time]")
@click.option("--resume", type=_FILE, help="Go on with the interrupted game in this file.")
@click.option("--matcher", metavar="NAME", help="Who wins more often when choices are equal.")
@click.option("--non-matcher", metavar="NAME", help="The other person.")
@click.option("--against", metavar="MODEL", help="A model takes the role that has no name.")
@_game
@click.option("--seed", type=int, help="Of the outcomes and the model.  [default: random]")
@click.option("--pause", default=defaults.PAUSE, help="Seconds between turns.")
def play(out: Path | None, resume: Path | None, pause: float, **settings: Any) -> None:
    """Play at this keyboard: two people, or one against a model."""
    source = click.get_current_context().get_parameter_source
    given = [name for name in ("out", *settings) if source(name) is not ParameterSource.DEFAULT]
    if resume and given:
        raise click.UsageError(f"a resumed game keeps its own --{given[0].replace('_', '-')}")
    with short_errors():
        if resume:
            api.resume(resume, pause=pause)
        else:
            api.play(out, pause=pause, **settings)


@pennies.command()
@click.option("--out", type=_NEW_FILE, required=True, help="A new CSV file.")
@click.option("--matcher", metavar="MODEL", default=defaults.MODEL, help="The matcher's model.")
@click.option("--non-matcher", metavar="MODEL", default=defaults.MODEL, help="The other's.")
@click.option("--pairs", default=defaults.PAIRS, help="Pairs of players.")
@_game
@click.option("--seed", default=0, help="Of the choices and outcomes.")
def simulate(out: Path, **settings: Any) -> None:
    """Let pairs of models play.

    A MODEL is a name from `rsp pennies models`, with any parameters: memory:m=3,lapse=0.1
    """
    with short_errors():
        trials = spreadsheets.write_new(out, lambda: api.simulate(**settings))
    click.echo(f"Wrote {trials:,} simulated trials to {out}.")


@pennies.command()
def models() -> None:
    """List the models, with their parameters' defaults."""
    rows = [
        (model.name, ",".join(f"{p.name}={p.default}" for p in model.parameters), model.description)
        for model in api.MODELS.values()
    ]
    click.echo(tabulate(rows, tablefmt="plain"))


@pennies.command()
@_data
@click.option("--surrogates", default=defaults.SURROGATES, help="Shuffles of each sequence.")
def analyse(files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Run the study's eight analyses on CSV, TSV or xlsx files.

    Files from `play` and `simulate` need no column options.
    """
    with short_errors():
        _spare(files, out, defaults.ANALYSIS_FILES)
        results = api.analyse(files, **options)
        page = api.write_analysis(results, out)
    players, group = api.summary(results), tables.group(results)
    found = ", ".join(group["statistic"][group["corrected_p"] <= defaults.ALPHA].unique())
    click.echo(
        f"Players: {len(players):,}. Trials: {players['trials'].sum():,}, and "
        f"{players['missed'].sum():,} missed.\nFindings for the group: {found or 'none'}.\n"
        f"Players with a finding: {(players['findings'] != '').sum():,}.\nSee {page}."
    )


@pennies.command()
@_data
@click.option("--model", "models", metavar="NAME", multiple=True, help="[default: all]")
@click.option("--starts", default=defaults.STARTS, help="Starting points of each fit.")
@click.option("--folds", default=defaults.FOLDS, help="For the held-out likelihood; 0 skips it.")
def fit(files: tuple[Path, ...], out: Path, models: tuple[str, ...], **options: Any) -> None:
    """Fit learning rules to each player, and compare them. Files are read as by `analyse`."""
    with short_errors():
        _spare(files, out, defaults.FIT_FILES)
        fits = api.fit(files, models=models or None, **options)
        page = api.write_fit(fits, out)
    shown = ["condition"] * ("condition" in fits.dims) + ["model", *tables.CRITERIA, "best_by_bic"]
    totals = api.comparison(fits)[shown].dropna(axis="columns")
    click.echo(f"{totals.to_string(index=False, float_format='{:.1f}'.format)}\nSee {page}.")


def _spare(files: Sequence[Path], out: Path, names: Sequence[str]) -> None:
    """Before any long work: the results can be written, and will replace no data."""
    nearest = next(filter(Path.exists, (out, *out.absolute().parents)))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ValueError(f"cannot write in {nearest}; change --out")
    for taken in filter(Path.exists, (out / name for name in names)):
        if any(map(taken.samefile, files)):
            raise ValueError(f"the results would replace {taken}, which is data; change --out")
