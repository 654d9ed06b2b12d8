# snakemake --profile slurm

# ---- Set these for your cluster. ----

default-resources:
  # slurm_partition: batch  # Without this, the cluster's default.
  # slurm_account: my-project
  slurm_extra: "'--signal=TERM@60'"  # Warns a job of its time limit, so that it saves its work.

config:
  ranks: 1  # For each job. More than 1 needs MPI.
  time_limit: 4h  # The most that a job may ask for, in m, h or d. A longer run takes several jobs.
  # launcher: srun --mpi=pmix  # Without this, srun.

jobs: 100  # In the queue at once.

# ---- The rest suits most clusters. ----

executor: slurm
local-cores: 2  # Of the login node, for small merges, figures and the report.
latency-wait: 60  # Seconds for a file that one node wrote to appear on another.
keep-going: true
# sacct needs an accounting database, and the plugin does not understand its "CANCELLED by 1234".
slurm-status-command: squeue
