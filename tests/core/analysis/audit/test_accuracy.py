import numpy as np
import pytest

from riftwatch.analysis.audit.accuracy import accuracy
from riftwatch.analysis.audit.answers import Answer, stratify
from riftwatch.analysis.audit.sample import draw
from riftwatch.analysis.audit.ticket import Ticket
from riftwatch.store.audits import Stratum
from riftwatch_testbed.audit_population import Population


def of_counts(accounts, answers):
    strata = [Stratum(side, [0, 1], accounts[side], row, row) for side, row in enumerate(answers)]
    return accuracy(strata, len(answers))


def test_recall_is_weighted_by_the_sides_sizes():
    found = of_counts([6000, 1000], [[90, 10], [10, 90]])
    assert found.accounts.tolist() == [[5400, 600], [100, 900]]
    assert [rate.value for rate in found.precision] == pytest.approx([0.9, 0.9])
    assert [rate.value for rate in found.recall] == pytest.approx([54 / 55, 0.6])
    assert found.balanced_accuracy.value == pytest.approx((54 / 55 + 0.6) / 2)
    assert found.unweighted_recall == pytest.approx(0.9)


def test_the_papers_figure_is_that_of_its_table_b2():
    assert of_counts([920, 1550], [[84, 8], [21, 134]]).unweighted_precision == pytest.approx(
        0.8888, abs=5e-5
    )


def test_no_errors_leave_an_interval():
    found = of_counts([1000, 1000], [[50, 0], [0, 50]])
    assert (found.balanced_accuracy.value, found.balanced_accuracy.high) == (1, 1)
    assert found.precision[0].low == pytest.approx(0.951, abs=0.004)  # of Beta(50.5, 0.5)


def test_a_side_without_answers_leaves_recall_undefined():
    found = of_counts([1000, 1000], [[9, 1], [0, 0]])
    assert found.precision[0].value == pytest.approx(0.9)
    assert [found.precision[1], *found.recall, found.balanced_accuracy] == [None] * 4


def test_an_account_that_changed_stratum_keeps_its_weight():
    stayed, came = Answer(0, 0, 0, Ticket(900, 10, 0)), Answer(0, 0, 1, Ticket(100, 10, 1))
    [stratum] = stratify([stayed, came] * 10, {(0, 0): 1000, (0, 1): 0, (1, 0): 0, (1, 1): 0}, 2)
    assert stratum.answers == [10, 10]
    assert stratum.effective == pytest.approx(np.array([0.9, 0.1]) * 1000 / 82)


def test_intervals_hold_the_truth_when_one_side_is_six_times_the_other():
    population = Population.invented([6000, 1000], [0.1, 0.1])
    truth, audits = population.rates()[2], list(population.audits(200, 100))
    estimates = [audit.balanced_accuracy for audit in audits]
    assert sum(estimate.low <= truth <= estimate.high for estimate in estimates) >= 90
    assert np.mean([estimate.value for estimate in estimates]) == pytest.approx(truth, abs=0.015)
    assert np.mean([audit.unweighted_recall for audit in audits]) > truth + 0.08


def test_sides_share_the_sample_equally_in_an_order_that_tells_nothing():
    population = Population.invented([6000, 1000], [0, 0])
    sides = population.sides[list(draw(population, 200, seed=0))]
    assert np.bincount(sides).tolist() == [100, 100]
    assert 75 < np.count_nonzero(np.diff(sides)) < 125
