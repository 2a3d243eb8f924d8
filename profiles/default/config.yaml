# Snakemake reads this profile on every run.
scheduler: greedy # Solving an integer program takes longer than the small jobs do.
rerun-incomplete: true
quiet: [rules, host]
# Not `code`, which goes by a script's time. A script's content is already in its results' paths.
rerun-triggers: [mtime, params, input, software-env]
