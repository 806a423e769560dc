"""The error rates of `compare` and of the report's answer, and the speed of `compare` and `robustness`.

Usage: compare.py DATA_FOLDER [--seed N] [--deals N] [--debates N] [--posts N]. A count of 0 skips its part.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from corpora import public_corpora, read_corpus, time_command, write_repeated
from riftwatch.analysis.comparison.compare import CHANGE, DIFFERENCE, GAP
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.analysis.comparison.study import Study
from riftwatch.posts.periods import Period
from riftwatch.store import Store
from riftwatch_testbed.answer_trials import colder_sides, hostile_periods
from riftwatch_testbed.comparison_trials import coverage, false_positives

QUESTIONS = [GAP, DIFFERENCE, CHANGE]
COLDER, WHEN = "colder side", "hostile period"
UNDER_CHANCE = [*QUESTIONS, COLDER, WHEN]
LENGTHS = [(8, 4), (26, 13), (52, 2)]  # weeks in all, and after the cut
SHOCKS = [(0, 0), (0.06, 0), (0.06, 0.5)]  # between-week SD, and autocorrelation


def talk_under_true_sides(corpus: Path) -> tuple[ScoredInteractions, Period]:
    """Also give the period that the report goes by."""
    with tempfile.TemporaryDirectory() as folder:
        file, store = corpus / "posts.csv.gz", Path(folder, "store")
        time_command(
            "run",
            file,
            "--debate",
            corpus / "debate.toml",
            "--labels",
            corpus / "labels.csv",
            "--store",
            store,
        )
        study = Study.of(Store.open(store), with_texts=False)
    talk = study.interactions
    labelled = np.where(study.confidence == 1, talk.sides, -1).astype(np.int8)
    talk = ScoredInteractions.of(
        *talk.ends[talk.pairs].T, talk.days, talk.scores, labelled, 2, np.arange(len(labelled))
    )[0]
    return talk, study.results.overview.period


def print_shares(name: str, shares: pd.Series, questions: list[str]) -> None:
    print(f"| {name} | {' | '.join(f'{shares[question]:.1%}' for question in questions)} |", flush=True)


def print_speeds(data: Path, posts: int) -> None:
    print("CPU seconds (wall seconds) of run, compare and robustness, and the last two as a share of run")
    for name, corpus, debate, scratch in public_corpora(data):
        write_repeated(read_corpus(corpus), posts, scratch / "posts.csv")
        store = "--store", scratch / "store"
        run = time_command("run", scratch / "posts.csv", "--debate", debate, *store)
        ours = [time_command(command, *store) for command in ("compare", "robustness")]
        cells = [f"{timing.cpu_seconds:.1f} ({timing.seconds:.1f})" for timing in (run, *ours)]
        cpu, wall = (
            sum(t.cpu_seconds for t in ours) / run.cpu_seconds,
            sum(t.seconds for t in ours) / run.seconds,
        )
        print(f"| {name} | {' | '.join(cells)} | {cpu:.2f} ({wall:.2f}) |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for name, default in (("seed", 0), ("deals", 500), ("debates", 500), ("posts", 2_000_000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    if options.deals:
        print(f"Findings with sides dealt at random, or dates for the last: {', '.join(UNDER_CHANCE)}")
        for name in ("congress", "forum-guns", "forum-abortion"):
            talk, period = talk_under_true_sides(options.data / name)
            shares = false_positives(talk, options.deals, rng)
            answer_rng = np.random.default_rng(options.seed)
            shares[COLDER] = colder_sides(talk, options.deals, answer_rng)
            shares[WHEN] = hostile_periods(talk, period, options.deals, answer_rng)
            print_shares(f"{name}, by {period}", shares, UNDER_CHANCE)
    if options.debates:
        print(f"Intervals that hold the truth: {', '.join(QUESTIONS)}")
        for weeks, after in LENGTHS:
            for sd, rho in SHOCKS:
                shares = coverage(weeks, after, 500, options.debates, rng, week_sd=sd, autocorrelation=rho)
                print_shares(
                    f"{weeks - after} + {after} weeks, SD {sd}, autocorrelation {rho}", shares, QUESTIONS
                )
    if options.posts:
        print_speeds(options.data, options.posts)


if __name__ == "__main__":
    main()
