"""The commands that read a results file: `rsp query` and `rsp plot`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click
lazy import xarray as xr

lazy from rsp_core.cli.errors import short_errors
lazy from rsp_core.figures import chosen
lazy from rsp_core.figures.saving import check_format, save, styled
lazy from rsp_core.files.opening import open_results, reading
lazy from rsp_core.query import description
lazy from rsp_core.query.formats import FORMATS
lazy from rsp_core.query.rows import Rows
lazy from rsp_core.query.selection import read_request
lazy from rsp_core.runtime.progress import progress

_FILE = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.command()
@_FILE
@click.argument("words", metavar="[VARIABLE]... [NAME=VALUE]...", nargs=-1)
@click.option("--mean", metavar="seed", help="Give the mean, its standard error, n, and the NaNs.")
@click.option(
    "--format", "layout", type=click.Choice(["table", "csv", "json"]), default="table",
    help="CSV and JSON keep every digit.  [default: table]",
)  # fmt: skip
def query(file: Path, words: tuple[str, ...], mean: str | None, layout: str) -> None:
    """Describe a results FILE, or print values from it.

    Repeat a NAME to select several values, and write a range as low:high.

    \b
      rsp query results/onset.nc
      rsp query results/onset.nc amplitude memory=80 epsilon_m2=2:6 --mean seed
    """
    with _opened(file) as results:
        request = read_request(results, words)
        if not request.variables:
            if mean or layout == "csv":
                raise ValueError(f"name a variable: {', '.join(map(str, results))}")
            click.echo((description.as_json if layout == "json" else description.as_text)(results))
            return
        rows = Rows(results, request, mean)
        # Rows that pass on the screen are their own progress bar.
        bar = nullcontext(lambda _: None) if sys.stdout.isatty() else progress("Reading", rows.size)
        with bar as report:
            sys.stdout.writelines(FORMATS[layout](rows.blocks(report)))
            sys.stdout.flush()
        for notice in rows.notices():
            click.echo(notice, err=True)


@click.command()
@_FILE
@click.argument("words", metavar="VARIABLE [NAME=VALUE]...", nargs=-1, required=True)
@click.option("--x", metavar="NAME", help="[default: time, or else the longest dimension]")
@click.option("--y", metavar="NAME", help="Draw a map over --x and this.")
@click.option("--orbit", is_flag=True, help="Draw `weight` on the triangle of strategies.")
@click.option("--mean", metavar="seed", help="Average trajectories, as curves and maps always are.")
@click.option("--log", type=click.Choice(["x", "y", "xy"]), help="Logarithmic axes.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True,
    help="The picture: .png, .pdf or .svg.",
)  # fmt: skip
def plot(file: Path, words: tuple[str, ...], out: Path, **options: Any) -> None:
    """Draw a VARIABLE of a results FILE, selected as by `rsp query`.

    \b
      rsp plot results/onset.nc amplitude --x epsilon_m2 --out curves.png
      rsp plot results/onset.nc period --x epsilon_m2 --y memory --out map.png
      rsp plot results/onset.nc weight memory=80 epsilon_m2=10 seed=0 --out run.png
    """
    with _opened(file) as results, styled():
        check_format(out)
        save(chosen.draw(results, read_request(results, words), chosen.View(**options)), out)
    click.echo(f"Wrote {out}.")


@contextmanager
def _opened(file: Path) -> Iterator[xr.Dataset]:
    with short_errors(), reading(file), open_results(file) as results:
        yield results
