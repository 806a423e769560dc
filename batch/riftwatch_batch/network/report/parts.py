"""The colours of the camps, and the figure of a randomisation test."""

import numpy as np

from riftwatch.present.charts import side_colour
from riftwatch_batch.network.randomisation import RandomisationTest
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Figure
from riftwatch_batch.report.parts import bars


def camp_colours(study: NetworkStudy) -> dict[str, str]:
    """A camp that is named after a side has its colour. Other camps take colours that no side uses."""
    debated = study.background.stance.names if study.background.stance else ()
    order = list(dict.fromkeys([*debated, *sorted(study.camps.names)]))
    return {name: side_colour(order.index(name)) for name in study.camps.names}


def chance_figure(measure: str, drawn: str, test: RandomisationTest) -> Figure:
    counts, edges = np.histogram(test.draws, 20)
    caption = f"Grey: {len(test.draws):,} draws in which {drawn}, with replacement."
    return bars(f"{measure} against chance", caption, edges, counts, (measure, "Draws"), test.observed)
