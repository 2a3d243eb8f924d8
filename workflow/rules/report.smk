# The files that users read.


rule tabulate_surface:
    """The surface study's tables, which have no rows if it is off."""
    input:
        scores=upstream(rules.score_probe.output.scores, of=plan.surface),
        breakdown=upstream(rules.score_probe.output.breakdown, of=plan.surface),
        counts=upstream(rules.score_probe.output.counts, of=plan.surface),
    output:
        scores="<results>/tables/surface.csv",
        breakdown="<results>/tables/surface_breakdown.csv",
        counts="<results>/tables/surface_counts.csv",
        stamp=stamp(plan.surface),
    log:
        "<results>/work/tabulate_surface/log.txt",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=lambda wildcards: plan.surface.settings,
    script:
        "../scripts/tabulate_surface.py"


rule tabulate_similarity:
    """The similarity study's tables, which have no rows if it is off."""
    input:
        scores=upstream(rules.correlate.output.scores, of=plan.similarity),
        differences=upstream(rules.correlate.output.differences, of=plan.similarity),
        small_samples=upstream(rules.correlate.output.small_samples, of=plan.similarity),
        counts=upstream(rules.correlate.output.counts, of=plan.similarity),
        permutations=upstream(rules.permute_components.output.permutations, of=plan.similarity),
    output:
        scores="<results>/tables/similarity.csv",
        differences="<results>/tables/similarity_differences.csv",
        small_samples="<results>/tables/similarity_small_samples.csv",
        counts="<results>/tables/similarity_counts.csv",
        permutations="<results>/tables/similarity_permutations.csv",
        stamp=stamp(plan.similarity),
    log:
        "<results>/work/tabulate_similarity/log.txt",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=lambda wildcards: plan.similarity.settings,
    script:
        "../scripts/tabulate_similarity.py"


rule render_report:
    """The page, its figures and tables as files, and the record of what was run."""
    input:
        tables=[*rules.tabulate_surface.output, *rules.tabulate_similarity.output],
        examples=upstream(rules.explain_examples.output.examples, of=plan.report),
        models=upstream(
            rules.fetch_model.output.record, rules.train_vectors.output.record, of=plan.report
        ),
    output:
        page=report("<results>/report.html", category="Report"),
        figures=report(
            directory("<results>/figures"),
            patterns=["{name}.png", "{name}.tex"],
            category="Figures and tables",
        ),
        record="<results>/run.json",
        findings="<results>/work/render_report/findings.txt",
        stamp=stamp(plan.report),
    log:
        "<results>/work/render_report/log.txt",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=20,
    params:
        settings=lambda wildcards: plan.report.settings,
    script:
        "../scripts/render_report.py"
