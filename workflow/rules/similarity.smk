# The similarity study: distances by each method, and their correlations with the scores.


rule compute_diagrams:
    """Persistence diagrams of one shard of sentences, for one delay, stride and homology."""
    input:
        vectors=upstream(
            rules.embed_sentences.output.vectors, rules.look_up_sentences.output.vectors
        ),
    output:
        bars="<results>/work/compute_diagrams/{step}/bars.npy",
        offsets="<results>/work/compute_diagrams/{step}/offsets.npy",
    log:
        "<results>/work/compute_diagrams/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/compute_diagrams.py"


rule compare_diagrams:
    """Every pair's distance in one cell of the delay grid."""
    input:
        ends=upstream(rules.read_pairs.output.ends),
        bars=upstream(rules.compute_diagrams.output.bars),
        offsets=upstream(rules.compute_diagrams.output.offsets),
    output:
        distances="<results>/work/compare_diagrams/{step}/distances.npy",
        labels="<results>/work/compare_diagrams/{step}/labels.json",
    log:
        "<results>/work/compare_diagrams/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/compare_diagrams.py"


rule compare_clouds:
    """Every pair's distance by sampled clouds or by transport, at one setting."""
    input:
        vectors=upstream(rules.join_shards.output.vectors),
        ends=upstream(rules.read_pairs.output.ends),
        files=upstream(rules.read_pairs.output.files),
    output:
        distances="<results>/work/compare_clouds/{step}/distances.npy",
        labels="<results>/work/compare_clouds/{step}/labels.json",
    log:
        "<results>/work/compare_clouds/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/compare_clouds.py"


rule compare_vectors:
    """Every pair's distance by one setting of a baseline."""
    input:
        vectors=upstream(rules.join_shards.output.vectors),
        ends=upstream(rules.read_pairs.output.ends),
        files=upstream(rules.read_pairs.output.files),
    output:
        distances="<results>/work/compare_vectors/{step}/distances.npy",
        labels="<results>/work/compare_vectors/{step}/labels.json",
    log:
        "<results>/work/compare_vectors/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/compare_vectors.py"


rule correlate:
    """Correlations, intervals and the choice of settings, for one model and pair set."""
    input:
        pairs=upstream(rules.read_pairs.output.pairs),
        vectors=upstream(rules.join_shards.output.vectors),
        facts=upstream(rules.join_shards.output.facts),
        distances=upstream(
            rules.compare_diagrams.output.distances,
            rules.compare_clouds.output.distances,
            rules.compare_vectors.output.distances,
        ),
        labels=upstream(
            rules.compare_diagrams.output.labels,
            rules.compare_clouds.output.labels,
            rules.compare_vectors.output.labels,
        ),
    output:
        scores="<results>/work/correlate/{step}/scores.parquet",
        differences="<results>/work/correlate/{step}/differences.parquet",
        small_samples="<results>/work/correlate/{step}/small_samples.parquet",
        counts="<results>/work/correlate/{step}/counts.parquet",
    log:
        "<results>/work/correlate/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/correlate.py"


rule permute_components:
    """The chosen delay cell again, with the components in another order."""
    input:
        pairs=upstream(rules.read_pairs.output.pairs),
        vectors=upstream(rules.join_shards.output.vectors),
        distances=upstream(rules.compare_diagrams.output.distances),
        labels=upstream(rules.compare_diagrams.output.labels),
    output:
        permutations="<results>/work/permute_components/{step}/permutations.parquet",
    log:
        "<results>/work/permute_components/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/permute_components.py"


rule explain_examples:
    """The clouds, diagrams and matching of a few pairs, in the chosen delay cell."""
    input:
        texts=upstream(rules.read_pairs.output.texts),
        pairs=upstream(rules.read_pairs.output.pairs),
        vectors=upstream(rules.join_shards.output.vectors),
        distances=upstream(rules.compare_diagrams.output.distances),
        labels=upstream(rules.compare_diagrams.output.labels),
    output:
        examples="<results>/work/explain_examples/{step}/examples.json",
    log:
        "<results>/work/explain_examples/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/explain_examples.py"
