"""`riftwatch nightly` against the `run` that made its store, each from start to exit.

Usage: nightly_speed.py DATA_FOLDER [--posts N]
"""

import argparse
from pathlib import Path

from corpora import Timing, public_corpora, read_corpus, time_command, write_repeated


def time_both(posts_file: Path, debate: Path, folder: Path) -> tuple[Timing, Timing]:
    run = time_command("run", posts_file, "--debate", debate, "--store", folder / "store")
    return run, time_command("nightly", "--store", folder / "store", "--out", folder / "report")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=2_000_000)
    options = parser.parse_args()
    print("| Input | Posts | `run` | `nightly` | Its CPU | Ratio | Its peak memory |\n" + "|---" * 7 + "|")
    for name, original, debate, folder in public_corpora(options.data):
        time_both(original, debate, folder / "compiling")
        posts = write_repeated(read_corpus(original), options.posts, folder / "posts.csv")
        run, nightly = time_both(folder / "posts.csv", debate, folder / "large")
        print(
            f"| {name}, repeated | {posts:,} | {run.seconds:.1f} s | {nightly.seconds:.1f} s "
            f"| {nightly.cpu_seconds:.1f} s | {nightly.seconds / run.seconds:.2f} "
            f"| {nightly.peak_gb:.2f} GB |",
            flush=True,
        )


if __name__ == "__main__":
    main()
