"""Keeping jobs within their SLURM partition. SLURM accepts one that is not, and never starts it."""

import re
import subprocess
from typing import Any, NamedTuple

from rsp_core.sweep.workers import Workers

_SINFO = "sinfo --all --noheader --format='%P %l %C'"
# Such as "batch* 2-00:00:00 0/64/0/64", where the star marks the default and the last is all CPUs.
_LINE = re.compile(r"^(\S+?)(\*?) (infinite|[\d:-]+) \d+/\d+/\d+/(\d+)$", re.MULTILINE)
_TIME = re.compile(r"(?:(\d+)-)?(?:(\d+):)?(\d+):\d+")


class _Limits(NamedTuple):
    minutes: float
    cpus: int


def fit(workers: Workers, resource_settings: Any) -> Workers:
    """Lower the time limit to the partition's. What is not known here is left for sbatch."""
    known, names = _partitions(), _chosen(resource_settings)
    if not known or names is None:
        return workers
    if unknown := names - known.keys():
        for name in unknown - {""}:
            _require(name)
        return workers
    minutes, cpus = map(max, zip(*(known[name] for name in names), strict=True))
    if workers.ranks > cpus > 0:
        raise ValueError(
            f"a job of {workers.ranks} ranks would never start, as its partition has {cpus} CPUs; "
            "lower `ranks`, or choose another `slurm_partition`"
        )
    if not 0 < minutes < workers.most_minutes:
        return workers
    return workers.model_copy(update={"time_limit": f"{minutes}m"})


def _partitions() -> dict[str, _Limits]:
    """The default is also there without a name."""
    known = {}
    for name, default, limit, cpus in _LINE.findall(subprocess.getoutput(_SINFO)):
        known[name] = _Limits(_minutes(limit), int(cpus))
        if default:
            known[""] = known[name]
    return known


def _minutes(limit: str) -> float:
    if not (found := _TIME.fullmatch(limit)):
        return float("inf")
    days, hours, minutes = map(int, found.groups("0"))
    return (24 * days + hours) * 60 + minutes


def _chosen(settings: Any) -> set[str] | None:
    """Where any rule's jobs may go. None if that is another cluster, or an expression decides."""
    defaults = settings.default_resources or {}
    names = set() if "slurm_partition" in defaults else {""}
    for resources in defaults, *settings.overwrite_resources.values():
        for key, resource in resources.items():
            text = str(resource.raw).strip("'\"")
            if "cluster" in key or (key == "slurm_partition" and re.search(r"[^\w.,-]", text)):
                return None
            if key == "slurm_partition":
                names.update(text.split(",") if text != "None" else [""])  # From a bare YAML key.
    return names


def _require(name: str) -> None:
    """Otherwise every attempt at every job would be refused in turn."""
    command = ["sbatch", "--test-only", f"--partition={name}", "--wrap=true"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    if "Invalid partition" in answer:
        raise ValueError(f"SLURM refuses the `slurm_partition`:\n{answer.strip()}")
