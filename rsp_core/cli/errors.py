"""Short messages in place of tracebacks, for faults that users can mend."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rsp_core.runtime.pace import Stopped
lazy from rsp_core.kernel.loader import KernelError
lazy from rsp_core.theory.equations import ConvergenceError


@contextmanager
def short_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # A reader such as `head` has had enough. click ends quietly.
        raise
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
    except Stopped:
        sys.exit("Stopped, with the work so far saved. The same command goes on from there.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (KernelError, ConvergenceError) as error:  # Last, as naming them imports SciPy.
        sys.exit(f"Error: {error}")
