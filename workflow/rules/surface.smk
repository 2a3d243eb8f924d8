# The surface study: folds, probes and their scores.


rule assign_folds:
    """The items to probe and their folds, from a vocabulary or the shards of a word list."""
    input:
        strings=upstream(rules.read_vocabulary.output.strings),
        table=upstream(rules.read_vocabulary.output.vectors),
        words=upstream(rules.embed_words.output.words),
        listed=upstream(rules.list_words.output.words),
    output:
        probed="<results>/work/assign_folds/{step}/probed.parquet",
        counts="<results>/work/assign_folds/{step}/counts.json",
    log:
        "<results>/work/assign_folds/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/assign_folds.py"


rule run_probe:
    """One probe and its control, on one fold of one task."""
    input:
        probed=upstream(rules.assign_folds.output.probed),
        shards=upstream(rules.embed_words.output.vectors),
        strings=upstream(
            rules.read_vocabulary.output.strings, rules.encode_candidates.output.strings
        ),
        table=upstream(rules.read_vocabulary.output.vectors, rules.encode_candidates.output.vectors),
    output:
        predictions="<results>/work/run_probe/{step}/predictions.parquet",
    log:
        "<results>/work/run_probe/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
        gpu=gpus,
    params:
        settings=settings,
    script:
        "../scripts/run_probe.py"


rule ask_model:
    """What a language model itself answers to one prompt."""
    input:
        model=upstream(rules.fetch_model.output.record),
        words=upstream(rules.list_words.output.words),
    output:
        predictions="<results>/work/ask_model/{step}/predictions.parquet",
        probed="<results>/work/ask_model/{step}/probed.parquet",
        counts="<results>/work/ask_model/{step}/counts.json",
    log:
        "<results>/work/ask_model/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
        gpu=gpus,
    params:
        settings=settings,
    script:
        "../scripts/ask_model.py"


rule score_probe:
    """Scores, intervals and baselines from the predictions of all folds."""
    input:
        predictions=upstream(rules.run_probe.output.predictions, rules.ask_model.output.predictions),
        probed=upstream(rules.assign_folds.output.probed, rules.ask_model.output.probed),
        counts=upstream(rules.assign_folds.output.counts, rules.ask_model.output.counts),
    output:
        predictions="<results>/work/score_probe/{step}/predictions.parquet",
        scores="<results>/work/score_probe/{step}/scores.parquet",
        breakdown="<results>/work/score_probe/{step}/breakdown.parquet",
        counts="<results>/work/score_probe/{step}/counts.parquet",
    log:
        "<results>/work/score_probe/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/score_probe.py"
