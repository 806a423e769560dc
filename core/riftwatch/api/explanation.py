"""What `store.explain()` returns."""

import pandas as pd

from riftwatch.analysis.explain.days import ExplainedSide
from riftwatch.analysis.explain.ranking import FigureName
from riftwatch.api.printed import Printed
from riftwatch.present.text.explanation import explanations_lines

_MOVERS = ["side", "kind", "name", "moved", "gap_without", "l_without", "across", "within", "mean_score"]


class Explanations(Printed):
    """What moved each side's gap or l, as the frames `figures`, `movers` and `words`. It shows names."""

    def __init__(self, explained: list[ExplainedSide], by: FigureName) -> None:
        super().__init__(explanations_lines(explained, by))
        figures, movers, words = [], [], []
        for side, found, *_ in explained:
            days = {"first_day": pd.Timestamp(found.first_day), "last_day": pd.Timestamp(found.last_day)}
            figures.append({"side": side, **days, **found.figures._asdict()})
            movers += [
                (side, kind, name, moved, without.gap, without.l, across, len(rows) - across, score)
                for kind, listed in found.lists.items()
                for name, rows, across, score, moved, without in listed
            ]
            words += [(side, *word) for word in found.words.raising] if found.words else []
        self.figures = pd.DataFrame(figures)
        self.movers = pd.DataFrame(movers, columns=_MOVERS)
        self.words = pd.DataFrame(words, columns=["side", "word", "across", "moved"])
