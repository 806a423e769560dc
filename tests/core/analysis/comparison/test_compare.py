from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from riftwatch.analysis.comparison import permutation
from riftwatch.analysis.comparison.compare import answers, compare
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.errors import RiftwatchError
from riftwatch_testbed.comparison_trials import coverage, false_positives, invented_talk
from riftwatch_testbed.invented_weeks import FIRST_MONDAY, millionths


def rows(interactions, at=None, names="ab"):
    return compare(interactions, names, at, draws=39).to_pandas().set_index(["question", "side"])


def rebuilt(interactions, extra, sides):
    columns = map(
        np.concatenate,
        zip(
            (*interactions.ends[interactions.pairs].T, interactions.days, interactions.scores),
            extra,
            strict=True,
        ),
    )
    return ScoredInteractions.of(*columns, sides, 2, np.arange(len(sides)))[0]


def test_planted_gaps_differences_and_changes_are_found():
    gaps = np.array([[0.5, 0]] * 10 + [[0.7, 0]] * 10)  # the scores are halved
    interactions, at = invented_talk(gaps, 1000, np.random.default_rng(0)), FIRST_MONDAY + 70
    found = rows(interactions, at)
    assert found["estimate"].tolist() == pytest.approx([0.3, 0, 0.3, 0.1, 0], abs=0.04)
    assert (found["p_value"] < 0.05).tolist() == [True, False, True, True, False]
    assert answers(compare(interactions, "ab", at, draws=39))[3:] == [
        "The gap of a rose.",
        "No change in the gap of b can be shown.",
    ]


@pytest.mark.parametrize(
    ("low", "p_value", "disagree"), [(-0.1, 0.03, True), (0.1, 0.2, True), (-0.1, 0.2, False)]
)
def test_an_answer_says_when_the_interval_and_the_p_value_disagree(low, p_value, disagree):
    row = {"question": "gap", "side": "a", "estimate": 0.2, "low": low, "high": 0.5, "p_value": p_value}
    [answer] = answers(pa.Table.from_pylist([row]))
    assert "cannot be distinguished from 0" in answer and ("disagree" in answer) == disagree


def test_intervals_allow_for_shocks_common_to_a_week():
    # Accounts alone hold the truth about half of the time here.
    held = coverage(26, 13, 300, 80, np.random.default_rng(0), week_sd=0.15, autocorrelation=0.3)
    assert held.between(0.86, 0.995).all(), held


def test_random_sides_seldom_differ():
    rng = np.random.default_rng(0)
    assert false_positives(invented_talk(np.full((8, 2), 0.4), 300, rng), 100, rng).between(0.005, 0.11).all()


def test_a_large_debate_is_permuted_on_a_sample_of_its_senders(monkeypatch):
    rng, seen = np.random.default_rng(0), []
    interactions = invented_talk(np.array([[0.6, 0]] * 8), 1000, rng)
    monkeypatch.setattr(permutation, "MOST_PAIRS", most := len(interactions.ends) // 2)
    group = permutation.pairs_by_side
    monkeypatch.setattr(permutation, "pairs_by_side", lambda *given: seen.append(given[0]) or group(*given))
    assert [p < 0.05 for p in permutation.p_values(interactions, 39)] == [True, False]
    assert most < len(seen[0]) < 1.5 * most
    at_random = [
        permutation.p_values(replace(interactions, sides=rng.permutation(interactions.sides)), 19)
        for _ in range(60)
    ]
    assert np.mean(np.array(at_random) <= 0.05) < 0.11


def test_a_gap_that_rests_on_one_target_is_not_significant():
    interactions = invented_talk(np.zeros((8, 2)), 300, np.random.default_rng(0))
    senders, victim = np.flatnonzero(interactions.sides == 0).repeat(3), len(interactions.sides)
    abuse = senders, *(np.full(len(senders), value) for value in (victim, FIRST_MONDAY, millionths(-0.9)))
    found = rows(rebuilt(interactions, abuse, np.append(interactions.sides, np.int8(1)))).loc["gap", "a"]
    assert found["estimate"] > 0.5 and found["p_value"] > 0.05 and found["low"] < 0


def test_results_do_not_depend_on_the_numbers_of_accounts_or_the_order_of_rows():
    rng = np.random.default_rng(0)
    interactions = invented_talk(np.zeros((8, 2)), 300, rng)
    keys, order = rng.permutation(len(interactions.sides)), rng.permutation(len(interactions.days))
    ends = np.argsort(keys)[interactions.ends[interactions.pairs[order]]]
    other, *_ = ScoredInteractions.of(
        *ends.T, interactions.days[order], interactions.scores[order], interactions.sides[keys], 2, keys
    )
    assert rows(other, 30).to_numpy() == pytest.approx(rows(interactions, 30).to_numpy(), abs=1e-12)


def test_what_cannot_be_told_is_null():
    rng = np.random.default_rng(0)
    thin = rows(invented_talk(np.zeros((4, 2)), 20, rng))
    assert thin["estimate"].notna().all() and thin[["low", "high", "p_value"]].isna().all(axis=None)

    two_weeks = invented_talk(np.zeros((2, 2)), 1000, rng)
    assert rows(two_weeks, FIRST_MONDAY + 7)["p_value"].isna().tolist() == [False] * 3 + [True] * 2
    assert rows(replace(two_weeks, side_count=3), names="abc").loc["gap", "c"].isna().all()


@pytest.mark.parametrize("at", [FIRST_MONDAY, FIRST_MONDAY + 14])
def test_a_day_outside_the_data_is_refused(at):
    with pytest.raises(RiftwatchError, match="from 1970-01-05 to 1970-01-18"):
        rows(invented_talk(np.zeros((2, 2)), 300, np.random.default_rng(0)), at)
