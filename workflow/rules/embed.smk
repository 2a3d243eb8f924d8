# Vectors of tokens, words and sentences.


rule read_vocabulary:
    """A model's tokens and their input vectors."""
    input:
        model=upstream(rules.fetch_model.output.record, rules.train_vectors.output.record),
    output:
        strings="<results>/work/read_vocabulary/{step}/strings.json",
        vectors="<results>/work/read_vocabulary/{step}/vectors.npy",
    log:
        "<results>/work/read_vocabulary/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/read_vocabulary.py"


rule encode_candidates:
    """A stand-in vocabulary for a character model: parts of words, encoded."""
    input:
        model=upstream(rules.fetch_model.output.record),
        words=upstream(rules.list_words.output.words),
    output:
        strings="<results>/work/encode_candidates/{step}/strings.json",
        vectors="<results>/work/encode_candidates/{step}/vectors.npy",
    log:
        "<results>/work/encode_candidates/{step}/log.txt",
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
        "../scripts/encode_candidates.py"


rule embed_words:
    """One shard of a word list, at one layer or all."""
    input:
        model=upstream(rules.fetch_model.output.record),
        words=upstream(rules.list_words.output.words),
    output:
        words="<results>/work/embed_words/{step}/words.parquet",
        vectors="<results>/work/embed_words/{step}/vectors.npy",
    log:
        "<results>/work/embed_words/{step}/log.txt",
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
        "../scripts/embed_words.py"


rule embed_sentences:
    """One shard of a pair set's texts."""
    input:
        model=upstream(rules.fetch_model.output.record),
        texts=upstream(rules.read_pairs.output.texts),
    output:
        vectors="<results>/work/embed_sentences/{step}/vectors.npy",
        facts="<results>/work/embed_sentences/{step}/facts.json",
    log:
        "<results>/work/embed_sentences/{step}/log.txt",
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
        "../scripts/embed_sentences.py"


rule look_up_sentences:
    """A pair set's texts in a file of vectors."""
    input:
        model=upstream(rules.fetch_model.output.record, rules.train_vectors.output.record),
        texts=upstream(rules.read_pairs.output.texts),
    output:
        vectors="<results>/work/look_up_sentences/{step}/vectors.npy",
        facts="<results>/work/look_up_sentences/{step}/facts.json",
    log:
        "<results>/work/look_up_sentences/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/look_up_sentences.py"


rule join_shards:
    """All of a pair set's vectors in one file, which later jobs map instead of loading."""
    input:
        vectors=upstream(
            rules.embed_sentences.output.vectors, rules.look_up_sentences.output.vectors
        ),
        facts=upstream(rules.embed_sentences.output.facts, rules.look_up_sentences.output.facts),
    output:
        vectors="<results>/work/join_shards/{step}/vectors.npy",
        facts="<results>/work/join_shards/{step}/facts.json",
    log:
        "<results>/work/join_shards/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/join_shards.py"
