"""The `rsp` command, and the entry points of the workflow's jobs."""

import os

# Each file has one writer, and is renamed into place, so HDF5's locks protect nothing. They fail on
# many shared file systems. HDF5 reads this once, when it is loaded.
os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
