"""The answer, from interactions whose true tones are known and from results written down directly."""

import numpy as np
import pytest

from made_up import MONDAY, alert, results, tones, week
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.analysis.comparison.study import Study
from riftwatch.posts.days import from_date
from riftwatch.posts.schema import MILLION
from riftwatch.present.findings.assessment import assess
from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.outlying_periods import when_sentences
from riftwatch_testbed.answer_trials import colder_sides, hostile_periods
from riftwatch_testbed.comparison_trials import invented_talk

ACCOUNTS, INTERACTIONS = 60, 1500  # of each side


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr("riftwatch.analysis.comparison.permutation.MOST_DRAWS", 39)
    monkeypatch.setattr("riftwatch.analysis.comparison.variations.MOST_REDRAWS", 1)


def answer(copied=None, **true_tones):
    """Each side has a tone toward allies and one toward opponents, or None if it never writes.

    Half of what the side `copied` says to its opponents is a copy, and colder by 0.5.
    """
    random, names = np.random.default_rng(1), list(true_tones)
    sides = np.repeat(np.arange(len(names), dtype=np.int8), ACCOUNTS)
    writers = np.flatnonzero([true_tones[names[side]] is not None for side in sides])
    count = INTERACTIONS * len(names)
    sources, targets = random.choice(writers, count), random.integers(len(sides), size=count)
    days = from_date(MONDAY) + random.integers(56, size=count)
    across = sides[sources] != sides[targets]
    means = np.array([true_tones[name] or (0, 0) for name in names])[sides[sources], across.astype(int)]
    is_copy = across & (np.array(names)[sides[sources]] == copied) & (random.random(count) < 0.5)
    scores = (means - 0.5 * is_copy + random.normal(0, 0.2, count)) * MILLION
    interactions, rows, accounts = ScoredInteractions.of(
        sources, targets, days, scores, sides, len(names), np.arange(len(sides))
    )
    made = results({name: [0.2] * 8 for name in names})
    confidence, is_inferred = np.ones(len(accounts)), np.ones(len(accounts), bool)
    return assess(Study(made, interactions, confidence, is_inferred, rows % 2 == 0, is_copy[rows])).answer


@pytest.mark.parametrize(
    ("true_tones", "headline"),
    [
        ({"a": (0.2, -0.1), "b": (0.2, -0.3)}, "The more hostile side is “b”."),
        ({"a": (0.2, -0.1), "b": (0.2, -0.3), "c": (0.2, 0.0)}, "The most hostile side is “b”."),
        (
            {"a": (0.2, -0.3), "b": (0.2, -0.3), "c": (0.2, 0.0)},
            "We cannot tell which side is most hostile. The sides “a” and “b” write negatively to opponents.",
        ),
        (
            {"a": (0.6, 0.1), "b": (0.3, 0.1)},  # a has by far the wider gap, but it is warmth
            "Overall, neither side can be shown to be hostile. "
            "Both sides write more warmly to allies than to opponents.",
        ),
        (
            {"a": (-0.1, -0.2), "b": (-0.3, -0.4)},  # b is colder to everyone
            "Both sides write negatively to opponents, and to allies too. "
            "Toward opponents, “b” is the colder.",
        ),
        ({"a": (0.2, -0.3), "b": None}, "There is too little data to tell which side is more hostile."),
        (
            {"a": (0.2, -0.3), "b": (0.2, 0.0), "c": None},
            "The most hostile side of those with enough data is “a”.",
        ),
    ],
)
def test_the_headline(true_tones, headline):
    assert answer(**true_tones).headline == headline


def test_a_result_that_rests_on_copied_texts_is_not_called_sure():
    found = answer(copied="b", a=(0.2, -0.1), b=(0.2, -0.1))
    assert found.evidence.coldest.by.failures == ["without copied texts"]
    assert found.headline == "The more hostile side seems to be “b”, but not in every check."
    assert "the colder tone of b held in 5" in str(found)
    assert "In all of them, every result held." in str(answer(a=(0.2, -0.1), b=(0.2, -0.3)))


def test_a_colder_tone_must_pass_the_permutation_test_too(monkeypatch):
    monkeypatch.setattr("riftwatch.present.findings.assessment.p_value_toward_opponents", lambda *_: 0.2)
    found = answer(a=(0.2, -0.1), b=(0.2, -0.3))
    assert found.headline.startswith("We cannot tell which side is more hostile.")
    assert "colder than that of a, but sides that are assigned at random can differ as much" in str(found)


def test_the_trials_under_chance_seldom_find_a_colder_side_or_a_hostile_week():
    random, gaps = np.random.default_rng(0), np.full((8, 2), 0.2)
    gaps[5] = 1.2  # dealing the dates must undo this week
    interactions = invented_talk(gaps, 500, random)
    assert colder_sides(interactions, 20, random) <= 0.15
    assert hostile_periods(interactions, "week", 20, random) <= 0.15


def test_warmth_is_told_from_coldness_for_each_side():
    said = str(answer(a=(0.4, 0.1), b=(0.0, -0.3), c=(0.1, 0.1), d=None))
    assert "For a, the gap is warmth toward allies" in said
    assert "For b, the gap is mostly coldness toward opponents." in said
    assert "For c, we cannot tell whether opponents are treated worse than allies." in said
    assert "For d, too few accounts" in said


def when(weeks, **settings):
    return " ".join(when_sentences(Findings(results({"a": weeks}, **settings)).sides))


CALM = [week(0.1, **tones(0.2, tone_out)) for tone_out in (0.01, -0.02, 0.0, 0.02, -0.01, 0.0)]


@pytest.mark.parametrize(
    ("tone_in", "tone_out", "is_named"), [(0.2, -0.4, True), (0.7, 0.0, False), (-0.2, -0.4, False)]
)
def test_a_week_is_named_for_coldness_toward_opponents_alone(tone_in, tone_out, is_named):
    said = when([*CALM, week(0.9, **tones(tone_in, tone_out))])
    assert (said == "Hostility rose beyond chance for a in the week of 12 Feb 2018.") == is_named
    assert said.startswith("No week stands out") != is_named


def test_a_marked_week_that_may_be_chance_is_only_a_weaker_sign():
    said = when([*CALM, week(0.9, **tones(0.2, -0.08))])
    assert said.startswith("No week stands out")
    assert said.endswith("weaker signs, which may be chance, for a in the week of 12 Feb 2018.")


def test_few_calm_debates_have_a_week_that_stands_out():
    random = np.random.default_rng(0)
    debates = (random.normal((0.2, 0), 0.05, (20, 2)) for _ in range(100))
    said = [when([week(0.1, **tones(*pair)) for pair in debate]) for debate in debates]
    assert sum("Hostility rose" in each for each in said) <= 9  # 5 are expected at most


@pytest.mark.parametrize("still_stands", [True, False])
def test_a_surge_is_named_unless_later_posts_withdrew_it(still_stands):
    weeks = [CALM[0], CALM[1] | {"surge": still_stands, "surge_threshold": 0.1}]
    named = "Hostility rose beyond chance for a in the week of 8 Jan 2018."
    too_few = "We cannot tell. It takes 3 weeks with enough data to compare them."
    assert when(weeks, alerts=[alert("a")]) == (named if still_stands else too_few)
