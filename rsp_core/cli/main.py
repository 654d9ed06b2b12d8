"""The `rsp` command."""

import json
import os
import shutil
import sys
from pathlib import Path

import click

from rsp_core import __version__
from rsp_core.cli.pennies import pennies
from rsp_core.cli.results import plot, query
lazy from rsp_core.cli import stock
lazy from rsp_core.cli.errors import short_errors

BUNDLE = Path(__file__).parents[1] / "bundled"
DEFAULT_CONFIG = Path("config", "config.yaml")
# Snakemake's own --configfile would parse the file first, with its own messages and mistakes.
CONFIG_VARIABLE = "RSP_CONFIG"
# Its --config would displace all of a profile's.
CHOICES_VARIABLE = "RSP_CHOICES"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rsp_core")
def main() -> None:
    """Simulate rock-scissors-paper players with finite memory."""


for command in pennies, plot, query:
    main.add_command(command)


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Put the Snakefile, the paper's config and the SLURM profile in FOLDER, ready to edit."""
    files = [Path("Snakefile"), DEFAULT_CONFIG, Path("slurm", "config.yaml")]
    if taken := [str(folder / file) for file in files if os.path.lexists(folder / file)]:
        raise click.ClickException(
            f"will not overwrite {' or '.join(taken)}; choose another folder"
        )
    try:
        for file in files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(BUNDLE / file, folder / file)
    except OSError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Made {folder}. In it, run: rsp run {DEFAULT_CONFIG}")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("config", type=_FILE)
@click.option("--mpi", type=click.IntRange(1), metavar="N", help="Spread the runs over N ranks.")
@click.option("--launcher", metavar="COMMAND", help="What starts the ranks, in place of mpiexec.")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(config: Path, mpi: int | None, launcher: str | None, options: tuple[str, ...]) -> None:
    """Run the sweeps in CONFIG on all cores, and draw their figures.

    OPTIONS go to Snakemake, such as --cores 4 or --dry-run.
    """
    own_choice = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")
    chosen = os.environ.get("SNAKEMAKE_PROFILE") or any(o.startswith(own_choice) for o in options)
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(BUNDLE / "Snakefile")]
    os.environ[CONFIG_VARIABLE] = str(config.absolute())
    choices = {"ranks": mpi, "launcher": launcher}
    os.environ[CHOICES_VARIABLE] = json.dumps({k: v for k, v in choices.items() if v is not None})
    os.execv(sys.executable, [*command, *options, *([] if chosen else ["--cores", "all"])])


@main.command()
@click.argument("config", type=_FILE)
def plan(config: Path) -> None:
    """Count the runs in CONFIG and those that are stored, and estimate time, memory and disk."""
    with short_errors():
        stock.show_plan(config)


@main.command()
@click.argument("configs", metavar="CONFIG...", type=_FILE, nargs=-1, required=True)
@click.option("--yes", "-y", is_flag=True, help="Remove them without asking.")
def prune(configs: tuple[Path, ...], yes: bool) -> None:
    """Show the stored runs that no sweep in any CONFIG needs, and offer to remove them.

    Results files and figures are never removed.
    """
    with short_errors():
        stock.prune(configs, lambda: yes or click.confirm("Remove them?"))
