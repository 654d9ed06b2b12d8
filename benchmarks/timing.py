"""Timing calls and commands, and printing tables of the times."""

import os
import subprocess
import sys
import time


def timed(function, *arguments, **options):
    begin = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - begin, result


def timed_command(*command):
    """The wall time, and what the command and all its children used."""
    begin = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - begin, usage


def table(*headers):
    print("\n|", " | ".join(headers), "|\n|" + " --- |" * len(headers))
    return lambda *cells: print("|", " | ".join(cells), "|", flush=True)
