"""The controversy scores of the network's giant component."""

from riftwatch_batch.network.findings import NO_CUT, SCORE_TITLES, controversy_sentences
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Headline, Section
from riftwatch_batch.report.parts import table

_TITLE = "Controversy scores"


def controversy_section(study: NetworkStudy) -> Section:
    found = study.controversy
    if found.parts is None:
        return Section(_TITLE, too_little=NO_CUT)
    scores = table(
        "Raw and normalised scores",
        "Even a random network has high raw scores, so read the normalised ones (Salloum, Chen and Kivelä "
        "2022). They describe how ties divide the accounts, whatever the tone or the reason: "
        "groups of friends or colleagues also score above 0.",
        ("Score", "Raw", "Normalised", "Standard deviation of the shuffles"),
        [(SCORE_TITLES[name], *score) for name, score in found.scores.items()],
    )
    headline = Headline("The normalised adaptive E-I index", found.scores["adaptive_ei"].normalised, ".2f")
    return Section(_TITLE, list(controversy_sentences(study)), [scores], [headline])
