# snakemake --profile profiles/slurm
# Fill in the three names. Keep the inner quotes: Snakemake reads each value as Python.
executor: slurm
default-resources:
  slurm_account: "'ACCOUNT'" # delete this line if the cluster has no accounts
  slurm_partition: "'CPU_PARTITION'"
  gpu_partition: "'GPU_PARTITION'" # for the jobs that `device: cuda` puts on a GPU

jobs: 100 # queued or running at once
local-cores: 2 # downloads, tables and the report run on the submitting host
retries: 2 # the second attempt gets twice the memory and time, the third three times
keep-going: true
latency-wait: 60 # seconds for a file to appear on a shared file system
slurm-init-seconds-before-status-checks: 15 # most jobs are short
# slurm-status-command: squeue # if the cluster keeps no accounting, so that sacct knows no job
