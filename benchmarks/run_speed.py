"""`riftwatch run`, start to exit, against a loop that only calls VADER on the same texts.

The floor is DuckDB only reading the same file, sorting it by time and writing it as Parquet.

Usage: run_speed.py DATA_FOLDER [--posts N] [--every N]
"""

import argparse
import time
from pathlib import Path

import duckdb
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from corpora import public_corpora, read_corpus, time_command, write_repeated


def vader_seconds(texts: list[str]) -> float:
    """A plain loop that only calls VADER, on texts that are already in memory."""
    analyzer = SentimentIntensityAnalyzer()
    start = time.perf_counter()
    for text in texts:
        analyzer.polarity_scores(text)
    return time.perf_counter() - start


def floor_seconds(posts_file: Path, out: Path) -> float:
    start = time.perf_counter()
    with duckdb.connect() as database:
        database.read_csv(str(posts_file)).order("created_at").write_parquet(str(out))
    return time.perf_counter() - start


def compare(name: str, posts_file: Path, debate: Path, store: Path, every: int) -> None:
    texts = read_corpus(posts_file)["text"]
    sample = texts[::every].to_pylist()
    vader = vader_seconds(sample) * len(texts) / len(sample)
    run = time_command("run", posts_file, "--debate", debate, "--store", store)
    floor = floor_seconds(posts_file, store / "floor.parquet")
    print(
        f"| {name} | {len(texts):,} | {vader:.1f} s | {floor:.1f} s | {run.seconds:.1f} s "
        f"| {vader / run.seconds:.1f}× | {run.seconds / floor:.1f}× | {run.peak_gb:.2f} GB |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=2_000_000)
    parser.add_argument("--every", type=int, default=1, help="for a quick look: time VADER on every Nth text")
    options = parser.parse_args()
    print("| Input | Posts | VADER loop | Floor | `run` | VADER / `run` | `run` / floor | Peak memory |")
    print("|---" * 8 + "|")
    for name, original, debate, folder in public_corpora(options.data):
        time_command("run", original, "--debate", debate, "--store", folder / "compiling")
        compare(name, original, debate, folder / "small", options.every)
        write_repeated(read_corpus(original), options.posts, folder / "posts.csv")
        compare(f"{name}, repeated", folder / "posts.csv", debate, folder / "large", options.every)


if __name__ == "__main__":
    main()
