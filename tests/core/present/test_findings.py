from dataclasses import replace
from datetime import date

import pyarrow as pa
import pytest

from made_up import alert, nothing_stored, results, tones, week
from riftwatch.present.findings.debate import Findings
from riftwatch.results import Tally


def side(*weeks, **overview):
    return Findings(results({"a": weeks, "b": [0.1] * len(weeks)}, **overview)).sides[0]


def test_the_band_is_the_mean_and_sample_sd_of_the_complete_defined_weeks():
    # 0, 0, 0, 0.4: the mean is 0.1, and the variance (3 * 0.01 + 0.09) / 3 = 0.04.
    a = side(0.0, None, 0.0, 0.0, 0.4, week(0.9, complete=False))
    assert a.band == pytest.approx((0.1, 0.2))
    assert [a.notes(week) for week in a.periods] == [""] * 4 + [
        "marked: colder to opponents",
        "partial",
    ]
    assert a.sentences[2:] == [
        "Over 4 complete weeks, l averaged +0.10 (SD 0.20) and peaked at +0.40 in the week of 29 Jan 2018.",
        "It passed the mean + 1 SD in 1 marked week. Compared with the other weeks: colder to opponents.",
        "In 1 week l is undefined.",
    ]


def test_each_hostile_week_is_counted_by_what_changed():
    calm = week(0.1, **tones(0.2, 0.0))
    a = side(*[calm] * 8, week(0.9, **tones(0.6, 0.0)), *[week(0.9, 900, 2000, **tones(0.2, 0.0))] * 2)
    assert a.l_sentences[1].endswith(
        "3 marked weeks. Compared with the other weeks: just busier in 2, warmer to allies in 1."
    )


def test_rounding_lifts_no_week_of_a_constant_series_above_its_mean():
    assert side(*[0.1] * 7).l_sentences[1] == "No week is marked: l never passed the mean + 1 SD."


def test_one_complete_week_gives_no_band():
    a = side(week(-0.25, l_low=-0.5, l_high=0.0), week(0.9, complete=False))
    assert a.band is None
    assert a.l_sentences == [
        "One complete week has enough pairs: l was -0.25 in the week of 1 Jan 2018 "
        "(95% interval -0.500 to +0.000), which cannot be distinguished from 0."
    ]


def test_partial_weeks_alone_give_tones_but_no_mean_l():
    a = side(week(0.3, complete=False))
    assert a.tones.gap == pytest.approx((0.15, 0.1, 0.2))
    assert a.l_sentences == ["No complete week has an l that rests on enough pairs, so there is no mean l."]


def test_a_thin_week_makes_no_peak_mean_band_or_hostile_mark():
    a = side(week(1.62, out_pairs=29), week(1.5, in_pairs=29), week(0.1, 30, 30), 0.3, week(None, 0, 0))
    assert [week.has_few_pairs for week in a.periods] == [True, True, False, False, False]
    assert (a.band.mean, a.tones.gap.value, a.hostile_periods) == (pytest.approx(0.2), pytest.approx(0.1), [])
    assert "peaked at +0.30" in a.l_sentences[0]
    assert "This leaves out 2 weeks with fewer than 30 pairs across sides or within." in a.sentences


def test_thin_weeks_alone_give_no_figure():
    assert side(week(1.62, 1, 50), week(0.3, 5, 5)).sentences == [
        "No week has 30 pairs across sides and 30 within, "
        "so we cannot tell how this side treats its opponents."
    ]


@pytest.mark.parametrize(
    ("tone_in", "tone_out", "meaning"),
    [
        (
            0.25,
            0.0,
            "mostly warmth toward allies. The tone toward opponents cannot be distinguished from neutral",
        ),
        (0.4, -0.1, "mostly warmth toward allies. The tone toward opponents is below neutral"),
        (0.4, 0.2, "friendly to opponents too"),
        (0.0, -0.3, "mostly coldness toward opponents"),
        (-0.2, -0.4, "negative to allies too"),
        (0.2, -0.2, "both warmth toward allies and coldness"),
        (0.04, -0.04, "cannot tell how much"),
        (-0.3, -0.34, "cannot tell whether"),
        (0.0, 0.2, "warmer toward opponents"),
    ],
)
def test_what_the_gap_consists_of(tone_in, tone_out, meaning):
    said = " ".join(side(week(0.5, **tones(tone_in, tone_out))).sentences)
    assert meaning in said
    assert "hostil" not in said


def test_an_unclear_mean_of_several_weeks_points_to_the_pooled_test():
    said = " ".join(side(*[week(0.5, **tones(-0.3, -0.34))] * 2).sentences)
    assert "`riftwatch compare`" in said and "we cannot tell whether" not in said


def test_many_weeks_of_the_same_accounts_do_not_narrow_the_interval():
    assert side(*[week(0.1, **tones(0.04, 0.0))] * 50).tones.gap == pytest.approx((0.04, -0.01, 0.09))


def test_the_findings_are_by_the_period_that_the_data_supports_and_say_why():
    weeks = {"a": [week(1.62, 1, 1), 0.2, week(0.1, 3, 3)]}
    findings = Findings(results(weeks, period="quarter", longer={"a": [0.1, 0.3]}))
    assert "by quarter, because shorter periods have too little evidence" in findings.period_sentence
    assert "Of 3 weeks, the sides have that as follows: a in 1." in findings.period_sentence
    assert findings.sides[0].l_sentences[0] == (
        "Over 2 complete quarters, l averaged +0.20 (SD 0.14) and peaked at +0.30 in Q2 2018."
    )
    assert Findings(results(weeks)).period_sentence is None


def test_tables_of_the_first_release_give_no_thin_hostile_week_and_no_threshold_of_l():
    old = dict.fromkeys(tones(0, 0)) | {"surge_threshold": 0.8}
    made = results({"a": [week(0.1, **old), week(0.9, **old), week(1.62, 1, 1, **old)]})
    weeks = made.weeks.set_column(
        made.weeks.column_names.index("hostile"), "hostile", pa.array([False, True, True])
    )
    [a] = Findings(replace(made, weeks=weeks)).sides
    assert [a.notes(week) for week in a.periods] == [
        "",
        "marked: tone was not tested",
        "few pairs",
    ]
    assert a.tones is None
    assert {window.surge_threshold for window in a.windows} == {None}


def test_a_surge_names_its_seven_days_and_marks_the_week_that_raised_it():
    a = side(0.1, 0.1, alerts=[alert("a", week=date(2018, 1, 1))])
    assert a.alerts_sentence.endswith("The latest surge was in the 7 days from 2 Jan 2018 to 8 Jan 2018.")
    assert [a.notes(week) for week in a.periods] == ["surge", ""]


def test_a_notice_says_whether_tone_confirms_it():
    changes = "colder to opponents", "just busier", None
    a = side(0.1, alerts=[alert("a", "hostile_week", change=change) for change in changes])
    assert [notice.verdict for notice in a.alerts] == [
        "tone confirms it: colder to opponents",
        "tone does not confirm it: just busier",
        "tone was not tested",
    ]
    assert a.alerts_sentence.endswith("Tone confirms 1 of 2 notices whose tone was tested.")


@pytest.mark.parametrize(
    ("weeks", "overview", "reason"),
    [
        ([week(None, 0, 0)], {"seed_accounts": {"a": 0, "b": 5}}, "seeds match no account"),
        ([week(None, 0, 0)], {"authors": {"a": 0, "b": 5}}, "No account that posted"),
        ([week(None, 0, 5)], {}, "to an account on another side"),
        ([week(None, 5, 0)], {}, "to each other"),
        ([week(None, 5, 0), week(None, 0, 5)], {}, "in the same week"),
        ([week(None, 5, 5)], {}, "only positively or only negatively"),
    ],
)
def test_why_one_side_could_not_be_measured(weeks, overview, reason):
    assert reason in side(*weeks, **overview).sentences[0]


@pytest.mark.parametrize(
    ("settings", "reasons"),
    [
        ({"coverage": (0, 0, 0)}, ["No post mentions"]),
        ({"coverage": (9, 0, 0)}, ["carries sentiment"]),
        ({"coverage": (9, 5, 0)}, ["both have a side"]),
        ({"coverage": (9, 5, 0), "seed_accounts": {"a": 1, "b": 0}}, ["The seeds of b", "both have a side"]),
        ({"coverage": (9, 5, 5)}, ["a: It said nothing", "b: It said nothing"]),
    ],
)
def test_why_nothing_could_be_measured(settings, reasons):
    findings = Findings(results({"a": [week(None, 0, 5)], "b": [week(None, 0, 0)]}, **settings))
    assert not findings.is_measured
    for expected, sentence in zip(reasons, findings.why_unmeasured, strict=True):
        assert expected in sentence


def test_an_empty_store_blames_nothing_but_the_lack_of_posts():
    assert Findings(nothing_stored()).why_unmeasured == ["No posts were stored."]


def test_coverage_is_summed_over_the_weeks():
    findings = Findings(results({"a": [0.1, 0.2], "b": [0.1, 0.2]}, coverage=(1000, 800, 250)))
    assert findings.coverage == (2000, 1600, 500, 0)
    assert findings.coverage_sentence.startswith("25% of the interactions could be measured")
    assert findings.why_unmeasured == []


def test_dates_are_those_of_the_debates_time_zone():
    findings = Findings(results({"a": [0.1], "b": [0.1]}, timezone="America/New_York"))
    assert findings.corpus_sentence == "1,200 posts by 100 accounts, from 31 Dec 2017 to 7 Jan 2018."


@pytest.mark.parametrize(("rejected", "warned"), [(0, False), (4, False), (5, True)])
def test_a_warning_when_one_row_in_twenty_is_rejected(rejected, warned):
    findings = Findings(results({"a": [0.1], "b": [0.1]}, tally=Tally(100 - rejected, rejected=rejected)))
    assert (findings.rejects_warning is not None) == warned
