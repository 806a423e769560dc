"""Stance from seed hashtags alone, against each corpus's labels.

Usage: stance.py DATA_FOLDER
"""

import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import riftwatch
from riftwatch.debate import load_debate
from riftwatch.run import run
from riftwatch.stance import model


def accuracy_at_coverage(corpus: Path) -> str:
    with tempfile.TemporaryDirectory() as store:
        run([str(corpus / "posts.csv.gz")], load_debate(corpus / "debate.toml"), Path(store))
        found = riftwatch.open_store(store).accounts().set_index("account")["side"]
    truth = pd.read_csv(corpus / "labels.csv", dtype=str).set_index("account")["side"]
    judged = found.reindex(truth.index).dropna()
    accuracy = (judged == truth[judged.index]).groupby(truth).mean().mean()
    return f"{accuracy:.3f} at {len(judged) / len(truth):.1%}"


def main() -> None:
    print("| Corpus | Co-training | Only seeds teach the text view |\n|---|---|---|")
    for name in ("congress", "brexit"):
        corpus = Path(sys.argv[1]) / name
        with patch.object(model, "AGREED_SHARE", 0.0):
            seeds_only = accuracy_at_coverage(corpus)
        print(f"| {name} | {accuracy_at_coverage(corpus)} | {seeds_only} |")


if __name__ == "__main__":
    main()
