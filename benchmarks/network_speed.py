"""`riftwatch network`, start to exit, against the same analysis written plainly in networkx and pandas.

Both read the edge list, find the core and its sides, and run the three randomisation tests.
Usage: network_speed.py EDGES.csv [--draws N]
"""

import argparse
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from corpora import time_command

DRAWS = 1000


def plain_core(path: Path) -> tuple[nx.MultiDiGraph, pd.DataFrame]:
    edges = pd.read_csv(path)
    graph = nx.from_pandas_edgelist(edges, "from", "to", "sentiment", nx.MultiDiGraph)
    mutual = graph.subgraph({source for source, target in graph.edges() if graph.has_edge(target, source)})
    core = graph.subgraph(max(nx.strongly_connected_components(mutual), key=len)).copy()
    reciprocal = sum(core.has_edge(target, source) for source, target in core.edges())
    links = nx.to_pandas_edgelist(core)
    print(
        f"Plain: {len(graph):,} accounts, {len(mutual):,} mutual, {len(core):,} nodes, {len(links):,} links, "
        f"{reciprocal:,} reciprocal, correlation {correlation(links, links['sentiment']):.4f}"
    )
    return core, links


def correlation(links: pd.DataFrame, scores: pd.Series) -> float:
    return scores.groupby(links["source"]).mean().corr(scores.groupby(links["target"]).mean())


def fractions(links: pd.DataFrame, labels: pd.Series) -> pd.Series:
    ends = pd.DataFrame({end: links[end].map(labels) for end in ("source", "target")})
    return ends.value_counts(normalize=True)


def assortativity(core: nx.MultiDiGraph, sides: pd.Series) -> float:
    nx.set_node_attributes(core, sides.to_dict(), "side")
    return nx.attribute_assortativity_coefficient(core, "side")


def plain_seconds(path: Path, draws: int) -> dict[str, float]:
    """Each test's time is scaled from `draws` to 1,000."""
    start, rng = time.perf_counter(), np.random.default_rng(0)
    core, links = plain_core(path)
    classes = np.sign(links.groupby("source")["sentiment"].mean())
    largest = max(nx.community.louvain_communities(nx.Graph(core), resolution=0.5, seed=0), key=len)
    sides = pd.Series({account: account in largest for account in core})
    seconds = {"core and sides": time.perf_counter() - start}

    def resampled(values: pd.Series) -> pd.Series:
        return pd.Series(rng.choice(values.to_numpy(), len(values)), values.index)

    tests = {
        "correlation": lambda: correlation(links, resampled(links["sentiment"])),
        "link fractions": lambda: fractions(links, resampled(classes)),
        "assortativity": lambda: assortativity(core, resampled(sides)),
    }
    for name, draw in tests.items():
        start = time.perf_counter()
        for _ in range(draws):
            draw()
        seconds[name] = (time.perf_counter() - start) * DRAWS / draws
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path)
    parser.add_argument("--draws", type=int, default=100, help="of the plain version; scaled to 1,000")
    options = parser.parse_args()
    time_command("network", options.edges, "--json")  # compiles
    ours = time_command("network", options.edges, "--json")
    plain = plain_seconds(options.edges, options.draws)
    steps, total = (
        ", ".join(f"{name} {seconds:.1f} s" for name, seconds in plain.items()),
        sum(plain.values()),
    )
    print(f"Plain, timed on {options.draws:,} draws and scaled to {DRAWS:,}: {total:.1f} s ({steps})")
    print(f"riftwatch network, {DRAWS:,} draws: {ours.seconds:.1f} s, {ours.seconds / total:.3f} of that")


if __name__ == "__main__":
    main()
