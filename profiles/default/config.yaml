# Snakemake reads this profile on every run.
scheduler: greedy # Solving an integer program takes longer than the small jobs do.
rerun-incomplete: true
quiet: [rules, host]
