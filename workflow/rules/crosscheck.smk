# The stored delay distances against giotto-tda, GUDHI and POT.


rule build_reference:
    """The reference libraries in a venv, for runs without conda."""
    output:
        installed="<results>/work/build_reference/{step}/installed.json",
    log:
        "<results>/work/build_reference/{step}/log.txt",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/build_reference.py"


rule recompute_distances:
    """A sample of pairs in one cell of the delay grid, by the reference libraries alone."""
    input:
        venv=upstream(rules.build_reference.output.installed),
        ends=upstream(rules.read_pairs.output.ends),
        vectors=upstream(rules.join_shards.output.vectors),
    output:
        sample="<results>/work/recompute_distances/{step}/sample.json",
    log:
        "<results>/work/recompute_distances/{step}/log.txt",
    conda:
        REFERENCE
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
        python=crosscheck.python,
        script=str(plan.steps.scripts / "recompute_distances.py"),
    # `script:` would put the workflow's own libraries on the path; -I keeps them all off it.
    shell:
        "{params.python:q} -I {params.script:q} {params.settings:q} {output.sample:q} "
        "{input.ends:q} {input.vectors:q} >{log:q} 2>&1"


rule crosscheck:
    """Fail unless the stored distances equal the reference's. With no output, it always runs."""
    input:
        stored=checked(rules.compare_diagrams.output.distances),
        samples=checked(rules.recompute_distances.output.sample),
    log:
        "<results>/work/crosscheck/log.txt",
        # As an output, the table would be deleted just when it shows a disagreement.
        "<results>/crosscheck.csv",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=lambda wildcards: crosscheck.step.settings,
    script:
        "../scripts/crosscheck.py"
