# Models, word lists and pair sets. Downloads run on the submitting host.


rule fetch_model:
    """Download a model, and record its exact revision."""
    output:
        record="<results>/work/fetch_model/{step}/record.json",
    log:
        "<results>/work/fetch_model/{step}/log.txt",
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
        "../scripts/fetch_model.py"


rule fetch_data:
    """One public file, checked against its SHA-256."""
    output:
        file="<results>/work/fetch_data/{step}/file.txt",
    log:
        "<results>/work/fetch_data/{step}/log.txt",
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
        "../scripts/fetch_data.py"


rule train_vectors:
    """Word2Vec or FastText from a corpus."""
    output:
        record="<results>/work/train_vectors/{step}/record.json",
        vectors="<results>/work/train_vectors/{step}/vectors.npy",
        strings="<results>/work/train_vectors/{step}/strings.txt",
    log:
        "<results>/work/train_vectors/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/train_vectors.py"


rule list_words:
    """The words of one list, or a part of them."""
    input:
        download=upstream(rules.fetch_data.output.file),
    output:
        words="<results>/work/list_words/{step}/words.json",
    log:
        "<results>/work/list_words/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/list_words.py"


rule read_pairs:
    """One pair set with its splits, and its distinct texts."""
    input:
        downloads=upstream(rules.fetch_data.output.file),
    output:
        pairs="<results>/work/read_pairs/{step}/pairs.parquet",
        ends="<results>/work/read_pairs/{step}/ends.npy",
        files="<results>/work/read_pairs/{step}/files.npy",
        texts="<results>/work/read_pairs/{step}/texts.json",
    log:
        "<results>/work/read_pairs/{step}/log.txt",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings,
    script:
        "../scripts/read_pairs.py"
