"""The `rsp` command."""

import os
import shutil
import sys
from pathlib import Path

import click

from rsp_core import __version__

BUNDLE = Path(__file__).parents[1] / "bundled"
DEFAULT_CONFIG = Path("config", "config.yaml")
# Snakemake's own --configfile would parse the file first, with its own messages and mistakes.
CONFIG_VARIABLE = "RSP_CONFIG"


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rsp_core")
def main() -> None:
    """Simulate rock-scissors-paper players with finite memory."""


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Put the Snakefile and the paper's config in FOLDER, ready to edit."""
    files = [Path("Snakefile"), DEFAULT_CONFIG]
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
@click.argument("config", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(config: Path, options: tuple[str, ...]) -> None:
    """Run the sweeps in CONFIG on all cores, and draw their figures.

    OPTIONS go to Snakemake, such as --cores 4 or --dry-run.
    """
    own_choice = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")
    chosen = os.environ.get("SNAKEMAKE_PROFILE") or any(o.startswith(own_choice) for o in options)
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(BUNDLE / "Snakefile")]
    os.environ[CONFIG_VARIABLE] = str(config.absolute())
    os.execv(sys.executable, [*command, *options, *([] if chosen else ["--cores", "all"])])
