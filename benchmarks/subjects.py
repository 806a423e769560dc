"""How often a side's week has a subject with its true dates, and with the dates dealt at random.

The dates are shuffled among the posts of that side in and around the week.
Usage: subjects.py STORE... [--weeks N] [--draws N]
"""

import argparse
from datetime import timedelta
from pathlib import Path

import numpy as np

from riftwatch.analysis.subjects import Days
from riftwatch.analysis.subjects.distinctive import FEWEST_ACCOUNTS, distinctive_terms
from riftwatch.analysis.subjects.samples import Sampler
from riftwatch.analysis.subjects.uses import Uses
from riftwatch.store import Store
from riftwatch.support.arrays import flags, integers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", type=Path, nargs="+")
    parser.add_argument("--weeks", type=int, default=10, help="how many weeks of sides, the busiest first")
    parser.add_argument("--draws", type=int, default=10)
    options, chance = parser.parse_args(), np.random.default_rng(0)
    for store in map(Store.open, options.stores):
        weeks = store.results().activity.to_pandas().dropna().query(f"accounts >= {FEWEST_ACCOUNTS}")
        busiest = weeks.nlargest(options.weeks, "accounts").itertuples()
        wanted = [Days(row.side, row.week, row.week + timedelta(6)) for row in busiest]
        samples, true, shuffled = [], [], []
        Sampler(store.derived.table("accounts"), wanted, samples.append).read(store.view())
        for sample in samples:
            uses, inside = Uses(sample.posts), flags(sample.posts["inside"])
            accounts = integers(sample.posts["account"])[uses.posts]
            true.append(bool(distinctive_terms(uses.terms, accounts, inside[uses.posts])))
            for dealt in (chance.permutation(inside) for _ in range(options.draws)):
                shuffled.append(bool(distinctive_terms(uses.terms, accounts, dealt[uses.posts])))
        print(
            f"{store.folder.name}: a term stands out in {sum(true)} of {len(true)} true weeks, "
            f"and in {sum(shuffled)} of {len(shuffled)} with random dates"
        )


if __name__ == "__main__":
    main()
