from collections.abc import Iterator
from contextlib import nullcontext

import click

from seqtell.cli import options
from seqtell.cli.console import showing_progress, tell


@click.command(short_help="Call the model's class along a genome, as BED.")
@click.argument("model_file", metavar="MODEL")
@click.argument("genome_file", metavar="GENOME")
@options.file
@click.option(
    "--rate",
    type=click.FloatRange(1, 2000),
    metavar="N",
    default=20,
    help="Calls to allow in a megabase of background; 20 by default.",
)
@click.option(
    "--background", metavar="FASTA", help="Real sequence without the class. Default: the genome, shuffled locally."
)
@click.option(
    "--refine",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="SHARE",
    default=0.015,
    help="Share of the genome scored base by base; 0.015 by default.",
)
@click.option("--track", metavar="FILE", help="Also write the scores as bedGraph.")
@options.together(options.target, options.seed, options.running)
def scan(
    model_file: str,
    genome_file: str,
    output: str | None,
    rate: float,
    background: str | None,
    refine: float,
    track: str | None,
    target: str | None,
    seed: int,
    threads: int | None,
    force: bool,
    quiet: bool,
) -> None:
    """Write each call as BED6, then its summit, its score, and how often background scores as high.

    Both strands are scanned. The cut-off is set so that background sequence gets --rate calls a megabase.
    """
    from seqtell.apply.scan import Scanner, Stretch, calibrate
    from seqtell.datasets.genome import Genome
    from seqtell.formats.output import check_outputs, text_output
    from seqtell.models.file import read_model
    from seqtell.report.genome_files import call_line, scan_notes, track_lines

    check_outputs([path for path in (output, track) if path not in (None, "-")], force=force)
    with (
        text_output(output, force=force) as stream,
        text_output(track, force=force) if track else nullcontext() as track_stream,
        showing_progress(quiet or stream.isatty()) as progress,
    ):
        model = read_model(model_file)
        scanner = Scanner.of(model, target)
        progress("Reading the genome")
        genome = Genome(genome_file)
        progress("Scanning background to set the cut-off")
        # A model trained against shuffles would find no fault with them.
        shuffled = background is None and not model.about.get("shuffled_negatives")
        scanner, rates = calibrate(
            scanner,
            Genome(background) if background else genome,
            shuffled=shuffled,
            rate=rate,
            refined=refine,
            seed=seed,
            n_jobs=threads,
        )

        def stretches() -> Iterator[Stretch]:
            for stretch in scanner.stretches(genome, threads):
                if track_stream is not None:
                    track_stream.writelines(track_lines(stretch, genome))
                progress(
                    f"Scanned {(genome.offsets[stretch.contig] + stretch.cell_edges[-1]) / genome.offsets[-1]:.1%}"
                )
                yield stretch

        count = 0
        for count, call in enumerate(scanner.calls(stretches()), 1):
            stream.write(call_line(call, count, genome, model, rates))
    tell(
        quiet,
        *scan_notes(
            scanner, genome, count, rates.at(scanner.cutoff), background or ("its local shuffles" if shuffled else "")
        ),
    )
