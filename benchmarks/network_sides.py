"""The accuracy of the network's sides where many ties cross, against a spectral cut on log-weighted ties.

Congress gets random ties across parties, until 29% cross. Every case but the two real ones also has a few
pairs that talk a great deal. Figures are balanced accuracies in the core, averaged over the draws.
Usage: network_sides.py DATA [--draws N]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from riftwatch_batch.network import graph
from riftwatch_batch.network.graph import Mentions
from riftwatch_batch.network.mixing import NONE
from riftwatch_batch.network.naming import Grouping
from riftwatch_batch.network.report.communities import agreement
from riftwatch_batch.network.spectral import spectral_cut
from riftwatch_batch.network.split import best_split
from riftwatch_testbed.planted_networks import planted, study_of, with_repeats

CROSSING = 0.29
Case = tuple[Mentions, np.ndarray]


def labelled(edges: pd.DataFrame, labels: Path) -> Case:
    ends, names = pd.factorize(pd.concat([edges["from"], edges["to"]]).str.lower())
    known = pd.read_csv(labels, dtype=str)
    sides = pd.Series(known["side"].factorize()[0], known["account"].str.lower())
    mentions = Mentions(len(names), *ends.reshape(2, -1), np.zeros(len(edges)))
    core = study_of(mentions).core
    return mentions.among(core), sides.reindex(names[core], fill_value=NONE).to_numpy()


def congress(folder: Path, prefix: str = "") -> Case:
    """The network among the accounts whose handles begin with `prefix`."""
    posts = pd.read_csv(folder / "posts.csv.gz", dtype=str)
    own_words = posts["text"].str.replace(r"(?s)^(RT @\w+).*|QT @.*", r"\1", regex=True)
    edges = pd.DataFrame({"from": posts["author"], "to": own_words.str.findall(r"@(\w+)")})
    edges = edges.explode("to").dropna()
    kept = edges.map(lambda handle: handle.lower().startswith(prefix)).all(axis=1)
    return labelled(edges[kept], folder / "labels.csv")


def with_crossing_ties(mentions: Mentions, sides: np.ndarray, seed: int) -> Mentions:
    """Add single links between opponents, who are drawn by their numbers of ties."""
    rng, ties = np.random.default_rng(seed), graph.ties(mentions.counts()).tocoo()
    known = np.column_stack(ties.coords)[(sides[ties.row] != NONE) & (sides[ties.col] != NONE)]
    crossing = np.sum(sides[known[:, 0]] != sides[known[:, 1]])
    drawn = rng.permuted(known, axis=0)
    added = drawn[sides[drawn[:, 0]] != sides[drawn[:, 1]]]
    added = added[: int((CROSSING * len(known) - crossing) / (1 - CROSSING))]
    ends = np.hstack([mentions[1:3], added.T])
    return with_repeats(Mentions(mentions.nodes, *ends, np.zeros(ends.shape[1])), np.zeros(ends.shape[1]), 0)


def cases(data: Path, draws: int) -> Iterator[tuple[str, Case]]:
    mentions, parties = congress(data / "congress")
    yield "Congress", (mentions, parties)
    repeal = pd.read_csv(data / "repeal8/mentions.csv.gz", dtype=str)
    yield "Repeal the 8th", labelled(repeal, data / "repeal8/labels.csv")
    house, of_house = congress(data / "congress", "rep")
    for seed in range(draws):
        yield "The House, 29% crossing", (with_crossing_ties(house, of_house, seed), of_house)
        yield "Congress, 29% crossing", (with_crossing_ties(mentions, parties, seed), parties)
        links, sides = planted([300, 250], mixing=2 * CROSSING, seed=seed)
        allied = sides[links.sources] == sides[links.targets]
        for name, chosen in (("allies", allied), ("opponents", ~allied), ("all", np.ones_like(allied))):
            yield f"Planted, ties of {name} recur", (with_repeats(links, chosen, 2, seed), sides)


def measure(mentions: Mentions, truth: np.ndarray) -> dict[str, float]:
    study = study_of(mentions)
    ties = graph.ties(study.core_counts)
    weights = graph.neighbours(ties).multiply(study.core_counts + study.core_counts.T).tocsr().log1p()
    found = {
        "Riftwatch": best_split(study.core_counts, 0),
        "each tie once": best_split(ties, 0),
        "spectral, log": spectral_cut(weights, 0),
    }
    known = Grouping("ab", truth[study.core])
    accuracy = {name: agreement(known, Grouping("ab", sides))[1] for name, sides in found.items()}
    return accuracy | {"has sides": bool(study.camps.names), "more camps": study.split.has_more_camps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=5)
    options = parser.parse_args()
    rows = pd.DataFrame({"case": name} | measure(*case) for name, case in cases(options.data, options.draws))
    print(rows.groupby("case", sort=False).mean().round(3).to_string())


if __name__ == "__main__":
    main()
