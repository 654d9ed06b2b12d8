"""Making the files of the config's `pennies` section, which is simulated pairs if absent."""

from rsp_core.pennies.analysis import analyse
from rsp_core.pennies.fitting import fit
from rsp_core.pennies.simulation import play_pairs
from rsp_core.report.pennies import write_analysis, write_fit
from rsp_core.sweep.config import Config
from rsp_core.sweep.pennies import Pennies


def run_pennies(config: Config, job: str, threads: int) -> None:
    section = config.pennies or Pennies()
    # Before the files are read: if one changes meanwhile, the next workflow does this again.
    digest = section.digests()[job]
    trials = section.paths() or play_pairs(section.pairing())
    compute, write = (analyse, write_analysis) if job == "analyse" else (fit, write_fit)
    results = compute(trials, workers=threads, **section.options(job))
    results.attrs |= {"digest": digest, "config": section.model_dump_json(exclude_none=True)}
    write(results, config.layout.pennies)
