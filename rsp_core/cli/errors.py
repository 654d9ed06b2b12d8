"""Short messages in place of tracebacks, for faults that users can mend."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rsp_core.kernel.loader import KernelError
from rsp_core.theory.equations import ConvergenceError


@contextmanager
def short_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, KernelError, ConvergenceError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
