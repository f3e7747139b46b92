"""The charts of the published methods."""

import numpy as np
from markupsafe import Markup

from seqtell.compute import Array
from seqtell.report.charts import Chart, short_label
from seqtell.report.page import COLOURS
from seqtell.workflows.recipe_views import BandMap


def band_map(bands: BandMap, origin: float, longest: int, title: str) -> Markup:
    rows, columns = bands.recurrence.shape
    chart = Chart("Selected motifs by position band", 9, 1.2 + 0.2 * rows)
    with chart.drawing() as axes:
        extent = (-origin, columns * bands.band - origin, rows - 0.5, -0.5)
        image = axes.imshow(
            bands.recurrence, cmap="Blues", vmin=0, vmax=1, aspect="auto", extent=extent, interpolation="none"
        )
        axes.set_yticks(range(rows), [short_label(name) for name in bands.motifs], fontsize=8)
        axes.set(xlabel=f"Position {title}", xlim=(-origin, min(longest - origin, extent[1])))
        axes.figure.colorbar(image, label="Share of models that select it", shrink=0.6)
    return chart.svg


def profiles(means: dict[str, dict[str, Array]], origin: float, longest: int, title: str) -> Markup:
    rows = -(-(len(means) + 1) // 3)
    chart = Chart("Mean structural profiles by class", 10, 1.7 * rows)
    with chart.panels(rows, 3) as panels:
        for axes, (scale, own) in zip(panels, means.items(), strict=False):
            for (label, values), colour in zip(own.items(), COLOURS, strict=False):
                axes.plot(np.arange(len(values)) - origin, values, color=colour, linewidth=1, label=short_label(label))
            axes.set_title(short_label(scale.replace("_", " "), 30))
            axes.tick_params(labelsize=8)
        for axes in panels[len(means) :]:
            axes.axis("off")
        panels[len(means)].legend(*panels[0].get_legend_handles_labels(), loc="center", title=f"By position {title}")
    return chart.svg
