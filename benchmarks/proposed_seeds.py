"""The seeds that `init` proposes, on each corpus and on harder variants, and the sides that `run` then finds.

Usage: proposed_seeds.py DATA_FOLDER
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

import riftwatch
from riftwatch.debate import Debate, Input, load_debate, parse_debate
from riftwatch.proposal import Proposal, debate_toml, propose, read_sample
from riftwatch.reading import open_archive
from riftwatch.run import run
from riftwatch.simulation import Scenario, write_simulation

Variant = tuple[str, pd.DataFrame, pd.Series]  # its name, its posts, and the true side of some accounts
_HASHTAG = re.compile(r"#\w+")


def proposed_debate(corpus: Path, sides: int = 2) -> Debate:
    """What `init` writes for a corpus's folder. Its sides are named after hashtags: see `named_as_in`."""
    return parse_debate(debate_toml(_proposal(corpus / "posts.csv.gz", sides)))


def named_as_in(truth: pd.Series, found: pd.Series) -> pd.Series:
    """The sides found for each account, renamed by the best one-to-one match with the true ones."""
    shares = pd.crosstab(truth, found.reindex(truth.index), normalize="index")
    rows, columns = linear_sum_assignment(shares, maximize=True)
    return found.map(dict(zip(shares.columns[columns], shares.index[rows], strict=True)))


def _proposal(posts: Path, sides: int) -> Proposal:
    return propose(read_sample([open_archive(posts, Input())])[0], sides)


def _sides(posts: Path, debate: Debate) -> pd.Series:
    with tempfile.TemporaryDirectory() as store:
        run([str(posts)], debate, Path(store))
        return riftwatch.open_store(store).accounts().set_index("account")["side"]


def _truth(path: Path) -> pd.Series:
    return pd.read_csv(path, dtype=str).set_index("account")["side"]


def _variants(corpus: Path) -> Iterator[Variant]:
    random = np.random.default_rng(0)
    posts = pd.read_csv(corpus / "posts.csv.gz", dtype=str).sort_values("created_at", kind="stable")
    authors, truth = posts["author"].str.lower(), _truth(corpus / "labels.csv")
    yield "whole", posts, truth
    yield "first half", posts[: len(posts) // 2], truth
    yield "second half", posts[len(posts) // 2 :], truth

    # Most accounts may have no label, so the corpus's own seeds say who is thinned out.
    inferred = _sides(corpus / "posts.csv.gz", load_debate(corpus / "debate.toml"))
    sides = truth.combine_first(inferred).reindex(authors.unique()).dropna()
    for side in sorted(sides.unique()):
        ours, theirs = sides.index[sides == side], sides.index[sides != side]
        kept = [*theirs, *random.permutation(ours)[: len(theirs) // 6]]
        yield f"{side} thinned to 1:6", posts[authors.isin(kept)], truth

    alone = "p" + posts["id"]
    yield "one post each", posts.assign(author=alone), authors.map(truth).set_axis(alone).dropna()
    tags = iter(random.permutation(_HASHTAG.findall(" ".join(posts["text"]))))
    mixed = posts["text"].str.replace(_HASHTAG, lambda _: next(tags), regex=True)
    yield "hashtags shuffled", posts.assign(text=mixed), truth


def _row(name: str, posts: pd.DataFrame, truth: pd.Series, scratch: Path) -> str:
    path = scratch / "posts.parquet"
    posts.to_parquet(path, index=False)
    proposal = _proposal(path, max(2, truth.nunique()))
    cells = [name, proposal.verdict.name.lower().replace("_", " "), "", "", ""]
    if proposal.opposition:
        cells[2] = f"{proposal.opposition.strength:.2f}"
        cells[3] = " v ".join(" ".join(side.seeds[:3]) for side in proposal.sides)
    if proposal.sides and len(truth):
        truth = truth[truth.index.isin(posts["author"].str.lower())]
        judged = (
            named_as_in(truth, _sides(path, parse_debate(debate_toml(proposal))))
            .reindex(truth.index)
            .dropna()
        )
        accuracy = (judged == truth[judged.index]).groupby(truth).mean().mean()
        cells[4] = f"{accuracy:.3f} at {len(judged) / len(truth):.1%}"
    return f"| {' | '.join(cells)} |"


def _cases(data: Path, scratch: Path) -> Iterator[Variant]:
    for corpus in ("congress", "brexit"):
        yield from ((f"{corpus}, {name}", *rest) for name, *rest in _variants(data / corpus))
    yield "threads", pd.read_csv(data / "threads/posts.csv.gz", dtype=str), pd.Series()
    for sides in (2, 3):
        posts = write_simulation(Scenario(sides=sides), scratch / "simulated")
        yield f"simulated, {sides} sides", pd.read_parquet(posts), _truth(posts.parent / "truth/labels.csv")


def main() -> None:
    print("| Corpus | Verdict | Strength | Leading seeds | Balanced accuracy |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in _cases(Path(sys.argv[1]), Path(scratch)):
            print(_row(*case, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
