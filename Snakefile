# embedscope: what is inside an embedding. Run `snakemake --cores 8`.

from pathlib import Path

# The default run's shortcuts must not reach another config, so it is read only if none is given.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml" if Path("config.yaml").exists() else str(Path(workflow.basedir, "config.yaml"))


include: "workflow/rules/common.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/embed.smk"
include: "workflow/rules/surface.smk"
include: "workflow/rules/similarity.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/crosscheck.smk"
include: "workflow/rules/cluster.smk"


rule all:
    """Both studies' tables and the report."""
    default_target: True
    input:
        rules.tabulate_surface.output,
        rules.tabulate_similarity.output,
        rules.render_report.output,


rule surface:
    """The surface study's tables."""
    input:
        rules.tabulate_surface.output,


rule similarity:
    """The similarity study's tables."""
    input:
        rules.tabulate_similarity.output,


rule report:
    """The report, with the tables that it shows."""
    input:
        rules.all.input,


rule fetch:
    """Every download, so that the other jobs need no network."""
    input:
        every(rules.fetch_model.output.record, rules.fetch_data.output.file),


rule prune:
    """Delete the intermediate files that the present config does not use."""
    log:
        "<results>/work/prune.txt",
    localrule: True
    run:
        prune(log[0])


onstart:
    begin()
    show_cluster_errors()


onsuccess:
    say_findings()


onerror:
    say_failures()
    say_stale_jobs()
