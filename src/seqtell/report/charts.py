"""The look that all charts share, and their SVG."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO

from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_STYLE = {
    "font.size": 10,
    "svg.fonttype": "none",
    "svg.hashsalt": "seqtell",  # So that the same result gives the same file.
    "text.parse_math": False,  # A class may be called $5-$10.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3af",
    "axes.titlesize": 10,
    "xtick.color": "#566070",
    "ytick.color": "#566070",
    "legend.frameon": False,
    "legend.fontsize": 9,
}


class Chart:
    """Draw inside `with chart.drawing()`; `svg` is then ready for a page."""

    svg: Markup

    def __init__(self, description: str, width: float = 4.4, height: float = 3.9) -> None:
        self._description, self._size = description, (width, height)

    @contextmanager
    def panels(self, rows: int, columns: int) -> Iterator[list[Axes]]:
        with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
            warnings.filterwarnings("ignore", "Glyph")  # The browser sets the text, with its own fonts.
            figure, text = Figure(self._size, layout="constrained"), StringIO()
            yield list(figure.subplots(rows, columns, squeeze=False).flat)
            figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        body = text.getvalue().partition("<svg")[2].replace("*{", "svg.chart *{")
        self.svg = Markup('<svg class="chart" role="img" aria-label="{}"').format(self._description) + Markup(body)

    @contextmanager
    def drawing(self) -> Iterator[Axes]:
        with self.panels(1, 1) as (axes,):
            yield axes


def short_label(text: object, longest: int = 24) -> str:
    """matplotlib hides a label that starts with an underscore."""
    label = str(text) if len(str(text)) <= longest else str(text)[: longest - 1] + "…"
    return "\N{ZERO WIDTH SPACE}" + label if label.startswith("_") else label
