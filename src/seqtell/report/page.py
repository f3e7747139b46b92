"""Filling in the HTML templates. Every page is one file that needs no network and runs no script."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from seqtell.phrases import count_of, probability_text
from seqtell.report import logos
from seqtell.version import __version__

COLOURS = ("#1f6fb2", "#d9822b", "#3a9a5b", "#8e5bb5", "#c2453f", "#2b9fa8", "#8a6d3b", "#c75fa0", "#6b7280", "#a0a52b")


def write_page(path: Path, template: str, **context: object) -> None:
    path.write_text(_environment().get_template(template).render(context), encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("seqtell.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(version=__version__, logos=logos, count_of=count_of)
    environment.filters.update(
        probability=probability_text,
        percent=lambda share, digits=0: f"{share:.{digits}%}",
        fixed=lambda value, digits=3: f"{round(value, digits) + 0.0:.{digits}f}",
        thousands="{:,}".format,
    )
    return environment
