"""The figures that `riftwatch network --json` prints. There, a camp is called a side."""

from typing import Any

from riftwatch_batch.network.graph import reciprocated
from riftwatch_batch.network.randomisation import RandomisationTest
from riftwatch_batch.network.study import NetworkStudy


def json_figures(study: NetworkStudy) -> dict[str, Any]:
    camps, assortativity = study.camps, study.assortativity_test
    cut = study.controversy._asdict()
    scores = cut.pop("scores")
    fractions = {
        f"{source}_to_{target}": _test_as_json(test)
        for (source, target), test in study.link_fraction_test.items()
    }
    return {
        "accounts": len(study.accounts),
        "links": len(study.mentions.sources),
        "mutual_accounts": len(study.mutual),
        "core_nodes": len(study.core),
        "core_links": int(study.core_counts.sum()),
        "reciprocal_links": int(reciprocated(study.core_counts).sum()),
        "has_sentiment": study.has_sentiment,
        "sentiment_correlation": study.sentiment.correlation,
        "assortativity": assortativity.observed if assortativity else None,
        "has_sides": bool(camps.names),
        "has_more_camps": study.split.has_more_camps,
        "held_out_assortativity": study.split.held_out_assortativity,
        "sides": {
            name: {"core_nodes": int(members[study.core].sum()), "accounts": int(members.sum())}
            for name, members in ((name, camps.groups == n) for n, name in enumerate(camps.names))
        },
        "controversy": {name: {"raw": one.raw, "normalised": one.normalised} for name, one in scores.items()},
        "controversy_cut": cut | {"shuffled_sd": {name: one.shuffled_sd for name, one in scores.items()}},
        "tests": {
            "sentiment_correlation": _test_as_json(study.correlation_test),
            "link_fractions": fractions if study.has_sentiment else None,
            "assortativity": _test_as_json(assortativity),
        },
        "algorithms": [outcome._asdict() for outcome in study.comparison],
        "seed": study.options.seed,
    }


def _test_as_json(test: RandomisationTest | None) -> dict[str, Any] | None:
    if test is None:
        return None
    low, high = test.interval
    return {"observed": test.observed, "low": low, "high": high, "verdict": test.verdict}
