"""SLURM's commands, as far as the plugin uses them. Each is a link to this file.

They answer as the cluster of tests/slurm does, which has no accounting and needs SLURM_CONF. But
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
MINUTES = {"batch": float("inf"), "short": 8}
ENDINGS = {"scancel": "CANCELLED", "limit": "TIMEOUT"}


def sbatch():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    mode = parser.add_mutually_exclusive_group(required=True)
    for name in "--parsable", "--test-only":
        mode.add_argument(name, action="store_true")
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
    for flags in ("-A", "--account"), ("-p", "--partition"), ("-D", "--chdir"):
        parser.add_argument(*flags)
    job = parser.parse_args()
    if job.partition not in MINUTES:
        failure = "allocation failure" if job.test_only else "Batch job submission failed"
        sys.exit(f"{failure}: Invalid partition name specified")
    assert job.minutes <= MINUTES[job.partition], "SLURM would accept this, and never start it"

    number = os.getpid()
    environment = os.environ | dict.fromkeys(["SLURM_JOB_ID", "SLURM_JOBID"], str(number))
    environment |= {"SLURM_NODELIST": "localhost", "SLURM_TASKS_PER_NODE": job.ntasks}
    with Path(job.output.replace("%j", str(number))).open("w") as log:
        process = psutil.Popen(
            job.wrap, shell=True, cwd=job.chdir, env=environment, stdout=log, stderr=log
        )
    ending = ENDINGS.get(mishap())
    if ending or mishap() == "warning":
        stop(process, whole=bool(ending))
    status = process.wait()
    state = ending or ("FAILED" if status else "COMPLETED")
    saved = len(list(Path(job.chdir).glob("results/.store/checkpoints/*.npz")))
    record = {**vars(job), "id": number, "state": state, "checkpoints": saved}
    (draft := RECORDS / f"{time.time_ns()}.draft").write_text(json.dumps(record))
    draft.rename(draft.with_suffix(".json"))
    print(number)


def mishap():
    """What befalls the first job."""
    return None if list(RECORDS.glob("*.json")) else os.environ.get("STAND_IN_MISHAP")


def stop(script, whole):
    """Once the simulation is under way. A warning reaches only the processes of the job's step."""
    (job,) = wait_until(lambda: simulators(script), script)
    let_play(job)
    for each in script, *script.children(recursive=True):
        if whole or "STAND_IN_STEP" in each.environ():
            each.send_signal(signal.SIGTERM)
    job.wait(30)


def srun():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in "-n", "--mpi":
        parser.add_argument(name)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    step = parser.parse_args()
    if "STAND_IN_STEP" in os.environ:
        sys.exit("srun: a step within a step would wait for ever")
    if mishap() == "no launch":  # SLURM 22.05 then ends with status 0.
        print("srun: error: task 0 launch failed: Plugin initialization failed", file=sys.stderr)
        return
    command = step.command if step.n == "1" else ["mpiexec", "-n", step.n, *step.command]
    os.execvpe(command[0], command, os.environ | {"STAND_IN_STEP": "1"})


def squeue():
    for path in RECORDS.glob("*.json"):
        print("{id}|{state}".format(**json.loads(path.read_text())))


def sacct():
    sys.exit("Slurm accounting storage is disabled")


def sacctmgr():
    sys.exit("You are not running a supported accounting_storage plugin")


def sshare():
    pass


def scontrol():
    print("MaxArraySize            = 1001\nMinJobAge               = 300 sec")


def sinfo():
    limits = "batch* infinite 0/2/0/2\nshort 8:00 0/2/0/2"
    print("PARTITION\nbatch*\nshort" if "%P" in sys.argv else limits)


if "SLURM_CONF" not in os.environ:
    sys.exit("fatal: Could not establish a configuration source")
globals()[Path(sys.argv[0]).name]()
