"""The `embedscope` command. Heavy libraries load only in the commands that use them."""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from embedscope import launch, quick
from embedscope.names import unknown

app = typer.Typer(
    help="See what is inside an embedding.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
QUICK_RESULTS = Path("results", "quick")

ModelName = Annotated[str, typer.Argument(help="A built-in name, hub id, folder or file.")]
Output = Annotated[Path, typer.Option(help="The folder for the results.")]


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to write.")] = Path(),
    preset: Annotated[str | None, typer.Option(help="stsb, paper or japanese.")] = None,
) -> None:
    """Write a commented config.yaml and the SLURM profile."""
    presets = {path.stem: path for path in sorted((launch.ROOT / "configs").glob("*.yaml"))}
    with _clear_errors():
        if preset is not None and preset not in presets:
            raise ValueError(f"--preset: {unknown(preset, presets)}")
        config = presets[preset].read_text("utf-8") if preset else _without_shortcuts()
        if (folder / "config.yaml").exists():
            raise ValueError(f"{folder / 'config.yaml'} exists; move it away or name a new folder")
        profile = Path("profiles", "slurm", "config.yaml")
        files = {Path("config.yaml"): config, profile: (launch.ROOT / profile).read_text("utf-8")}
        for name, text in files.items():
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text, "utf-8")
                print(f"Wrote {folder / name}")


def _without_shortcuts() -> str:
    body = (launch.ROOT / "config.yaml").read_text("utf-8").partition("\n\n")[2]
    heading = (
        "# A key that is left out means full size. Use the shortcuts for a first quick run.\n\n"
    )
    return heading + re.sub(r"(?m)^( *)(\w.*# shortcut)", r"\1# \2", body)


@app.command(context_settings=PASS_ON)
def run(context: typer.Context) -> None:
    """Run the workflow here. Every argument goes to Snakemake."""
    raise typer.Exit(launch.snakemake(context.args))


@app.command(context_settings=PASS_ON)
def resume(context: typer.Context) -> None:
    """Go on after a run was killed. Give it that run's arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-d", "--directory", type=Path, default=Path())
    with _clear_errors():
        if launch.is_running(parser.parse_known_args(context.args)[0].directory):
            raise ValueError(
                "a run is still going on in this folder, or its file system cannot tell. "
                "If you are sure that none is, use `embedscope run --unlock`"
            )
    raise typer.Exit(
        launch.snakemake(["--unlock", *context.args]) or launch.snakemake(context.args)
    )


@app.command(context_settings=PASS_ON)
def probe(
    context: typer.Context,
    model: ModelName,
    words: Annotated[str, typer.Option(help="A file or a built-in list.")] = "wordfreq-en",
    max_items: Annotated[int, typer.Option(min=0, help="Sample size; 0 takes all.")] = 5000,
    output: Output = QUICK_RESULTS,
) -> None:
    """What do a model's vectors know of spelling? Further arguments go to Snakemake."""
    config = quick.model_entry(model, "surface")
    quick.data_entry(config, "surface", "words", "word_lists", words)
    if max_items:
        config["surface"] |= {"max_items": max_items, "folds": 5, "run_folds": 2}
    with _clear_errors():
        sys.exit(quick.answer(config, "surface", output, context.args))


@app.command(context_settings=PASS_ON)
def similarity(
    context: typer.Context,
    model: ModelName,
    pairs: Annotated[str, typer.Option(help="A file or a built-in set.")] = "stsb",
    output: Output = QUICK_RESULTS,
) -> None:
    """Which distances follow the pairs' scores? Further arguments go to Snakemake."""
    config = quick.model_entry(model, "similarity")
    quick.data_entry(config, "similarity", "pairs", "pair_sets", pairs)
    with _clear_errors():
        sys.exit(quick.answer(config, "similarity", output, context.args))


@app.command()
def explain(
    text: str,
    other: Annotated[str | None, typer.Argument(help="A text to match it with.")] = None,
    model: Annotated[str, typer.Option(help="A built-in name, hub id or path.")] = "minilm",
    delay: int = 1,
    stride: int = 8,
    homology: int = 1,
    top: Annotated[int, typer.Option(min=1, help="How many rows to show.")] = 10,
) -> None:
    """Trace a text's diagram back to vector components, or show how two diagrams match."""
    import embedscope as es

    with _clear_errors():
        first, *rest = es.embed(model, [text] if other is None else [text, other])
        if rest:
            table = es.explain_pair(first, rest[0], delay, stride, homology=homology)
            print(f"2-Wasserstein distance: {table['cost'].sum() ** 0.5:.6g}")
        else:
            table = es.trace(first, delay, stride, homology=homology)
            table = table.iloc[(table["birth"] - table["death"]).argsort()]
    print(table.head(top).to_string(index=False, na_rep="diagonal", float_format="{:.4g}".format))
    print(f"{min(top, len(table))} of {len(table)} rows, largest first")
