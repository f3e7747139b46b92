import click

from seqtell.cli import options
from seqtell.cli.console import showing_progress, tell


@click.command(short_help="Score how variants change the prediction.")
@click.argument("model_file", metavar="MODEL")
@click.argument("vcf", metavar="VCF")
@click.option("--genome", metavar="FASTA", required=True, help="The assembly that the variants were called on.")
@click.option("--tss", metavar="FILE", help="Start sites to put the window on: BED, or genes with --annotation.")
@click.option("--annotation", metavar="GTF", help="Without --tss, use every gene's start site.")
@options.together(options.file, options.target, options.running)
def variants(
    model_file: str,
    vcf: str,
    genome: str,
    tss: str | None,
    annotation: str | None,
    output: str | None,
    target: str | None,
    threads: int | None,
    force: bool,
    quiet: bool,
) -> None:
    """Write each allele's change in score (delta), and the motif sites that it gains or loses, as TSV.

    The window sits on the allele, or on each start site near it. Alleles that cannot be scored are listed
    with the reason.
    """
    from itertools import chain, islice

    from seqtell.apply.variants import VariantScorer, start_sites
    from seqtell.datasets import InputOptions, Notes
    from seqtell.formats.output import text_output
    from seqtell.formats.tables import write_rows
    from seqtell.formats.vcf import read_alleles
    from seqtell.models.file import read_model
    from seqtell.report.genome_files import VARIANT_HEADER, delta_sentence, variant_row

    notes, given, done = Notes(), InputOptions(genome=genome, annotation=annotation), 0
    with text_output(output, force=force) as stream, showing_progress(quiet or stream.isatty()) as progress:
        model = read_model(model_file)
        progress("Reading the genome")
        scorer = VariantScorer(
            model, given.reference.genome, notes, starts=start_sites(tss, given, notes), target=target
        )
        rows = (variant_row(effect, model, scorer.column) for effect in scorer.effects(read_alleles(vcf), threads))
        write_rows(stream, chain([VARIANT_HEADER], list(islice(rows, 1))))
        while batch := list(islice(rows, 5000)):
            write_rows(stream, batch)
            progress(f"Scored {(done := done + len(batch)):,} alleles")
    tell(quiet, notes, delta_sentence(model, scorer.column))
