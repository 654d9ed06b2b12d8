"""SLURM's commands, as far as the plugin uses them. Each is a link to this file.

sbatch runs its job to the end before it returns, and records it in the folder $STAND_IN.
"""

import argparse
import json
import os
import signal
import sys
import time
from pathlib import Path

import psutil
from commands import let_play, simulators, wait_until

RECORDS = Path(os.environ["STAND_IN"])


def sbatch():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--parsable", action="store_true", required=True)
    for name in [
        "job-name",
        "output",
        "export",
        "comment",
        "wrap",
        "signal",
        "ntasks",
        "cpus-per-task",
    ]:
        parser.add_argument(f"--{name}")
    parser.add_argument("--mem-per-cpu", type=int)
    parser.add_argument("-t", dest="minutes", type=int)
    for flag, name in ("-A", "account"), ("-p", "partition"), ("-D", "folder"):
        parser.add_argument(flag, dest=name)
    job = parser.parse_args()
    if job.partition not in ("batch", "long"):
        sys.exit("sbatch: error: Batch job submission failed: Invalid partition name specified")

    number = os.getpid()
    environment = os.environ | {"SLURM_JOB_ID": str(number)}
    with Path(job.output.replace("%j", str(number))).open("w") as log:
        process = psutil.Popen(
            job.wrap, shell=True, cwd=job.folder, env=environment, stdout=log, stderr=log
        )
    late = "STAND_IN_TIMES_OUT" in os.environ and not list(RECORDS.glob("*.json"))
    if late:
        warn(process)
    state = "COMPLETED" if not process.wait() else "TIMEOUT" if late else "FAILED"
    saved = len(list(Path(job.folder).glob("results/.store/checkpoints/*.npz")))
    record = {**vars(job), "id": number, "state": state, "checkpoints": saved}
    (draft := RECORDS / f"{time.time_ns()}.draft").write_text(json.dumps(record))
    draft.rename(draft.with_suffix(".json"))
    print(number)


def warn(script):
    """Once the simulation is under way, signal every process of the job's step."""
    (job,) = wait_until(lambda: simulators(script), script)
    let_play(job)
    for each in script.children(recursive=True):
        if "STAND_IN_STEP" in each.environ():
            each.send_signal(signal.SIGTERM)


def srun():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in "-n", "--cpu-bind", "--cpus-per-task", "--nodes":
        parser.add_argument(name)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    step = parser.parse_args()
    if "STAND_IN_STEP" in os.environ:
        sys.exit("srun: a step within a step would wait for ever")
    command = step.command if step.n == "1" else ["mpiexec", "-n", step.n, *step.command]
    os.execvpe(command[0], command, os.environ | {"STAND_IN_STEP": "1"})


def squeue():
    for path in RECORDS.glob("*.json"):
        print("{id}|{state}".format(**json.loads(path.read_text())))


def sacct():
    sys.exit("Slurm accounting storage is disabled")


def sacctmgr():
    print("physics")


def scontrol():
    print("MaxArraySize            = 1001\nMinJobAge               = 300 sec")


def sinfo():
    print("PARTITION\nbatch*\nlong")


globals()[Path(sys.argv[0]).name]()
