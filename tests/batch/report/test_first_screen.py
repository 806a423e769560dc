"""The report as a reader meets it: the answer, the contents, the folds and the methods."""

import re
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

from helpers import TOML
from made_up import MARKUP, results
from riftwatch.analysis.comparison.robustness import Robustness
from riftwatch.present.findings.answer import Answer
from riftwatch.present.findings.assessment import Assessment
from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.evidence import Claim, Evidence, Lead, SideEvidence
from riftwatch.present.findings.phrases import long_date
from riftwatch.present.findings.tones import Bounded
from riftwatch_batch.report import write_report
from riftwatch_cli.main import riftwatch as cli

SCREEN = {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def address(simulated, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    CliRunner().invoke(
        cli, ["report", "--store", str(simulated.store), "--out", str(out)], catch_exceptions=False
    )
    return (out / "index.html").as_uri()


@pytest.fixture
def page(chromium, address):
    with chromium.new_page(viewport=SCREEN, offline=True) as page:
        page.goto(address)
        yield page


def test_the_first_screen_has_the_whole_answer_and_its_chart(page):
    answer = page.locator("#answer")
    box, said = answer.bounding_box(), answer.inner_text()
    assert box["y"] + box["height"] <= SCREEN["height"]
    assert said.startswith("The more hostile side is “disbelievers”.")
    assert "When? Hostility rose beyond chance" in said
    assert "How sure? The tests were repeated" in said and "have not been audited" in said
    assert answer.locator(".chart .dot").first.is_visible()
    assert long_date(datetime.now(UTC)) in page.locator("header").text_content()


def test_terms_are_explained_before_they_are_used(page):
    answer = page.locator("#answer").inner_text().lower()
    assert answer.index("tone") == answer.index("tone is how friendly")
    assert answer.index("the gap") == answer.index("the gap is the tone")
    assert not re.search(r"\b(l|marked|surge|notice|pairs?|core)\b", answer)
    assert page.locator("main section").nth(1).get_attribute("id") == "terms"
    assert not re.search("hostile week", page.locator("body").text_content(), re.IGNORECASE)


def test_every_section_is_in_the_contents_and_opens_from_its_link(page):
    sections = page.locator("main section:not(#answer)")
    links = page.locator("#contents a")
    names = sections.evaluate_all("all => all.map(section => '#' + section.id)")
    assert links.evaluate_all("all => all.map(link => link.hash)") == names
    assert page.locator("#robustness").is_hidden() and page.locator("#weeks").is_hidden()
    assert page.evaluate("document.documentElement.scrollHeight") < 6000
    page.locator('#contents a[href="#robustness"]').click()
    assert page.locator("#robustness table").is_visible()
    assert 0 <= page.locator("h2", has_text="Robustness").bounding_box()["y"] < SCREEN["height"]


def test_a_link_from_elsewhere_opens_its_section(chromium, address):
    with chromium.new_page(viewport=SCREEN, offline=True) as page:
        page.goto(f"{address}#rows")
        page.locator("#rows table").wait_for(timeout=5000)


def test_print_shows_what_is_folded(page):
    shown = "all => all.map(element => element.checkVisibility())"
    assert not all(page.locator("main table").evaluate_all(shown))
    page.emulate_media(media="print")
    assert all(page.locator("main table").evaluate_all(shown))


def test_an_answer_on_many_sides_with_awkward_names_fits_a_small_phone(chromium, tmp_path):
    names = [MARKUP, "x" * 90, *"abcdef"]
    made = results({name: [0.1, 0.2, 0.3] for name in names})
    warm, cold = Claim(Bounded(0.2, 0.1, 0.3), 1), Claim(Bounded(-0.2, -0.3, -0.1), -1)
    lead = Lead(MARKUP, "a", warm)
    evidence = Evidence([SideEvidence(name, warm, cold, warm) for name in names], lead, lead, 900, 6, 80, 80)
    assessment = Assessment(Answer(Findings(made), evidence), pa.table({}), Robustness(pa.table({}), []))
    with chromium.new_page(viewport={"width": 320, "height": 600}, offline=True) as page:
        page.goto(write_report(made, tmp_path, assessment=assessment).as_uri())
        assert page.locator(".headline").inner_text() == f"The most hostile side is “{MARKUP}”."
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_references_are_the_works_that_the_methods_cite(page):
    cited = re.findall(r"\((\w+)[^()]*, (\d{4})\)", page.locator("#methods .quotable").inner_text())
    listed = page.locator("#methods li").all_inner_texts()
    assert ("Tyagi", "2020") in cited
    assert sorted(cited) == [re.match(r"(\w+).*?\((\d{4})\)", work).groups() for work in listed]


@pytest.mark.parametrize(
    ("labelled", "said"),
    [
        (0, "The accounts’ sides are inferred, and"),
        (18, "The sides of 25% of the accounts are inferred, and"),
        (24, "The accounts’ sides were all given, not inferred."),
    ],
)
def test_sides_that_were_given_are_not_called_inferred(tmp_path, labelled, said):
    sides = {f"user{number}": ("cats", "dogs")[number % 2] for number in range(24)}
    texts = [
        (author, f"@{target} {('great', 'awful', 'nice')[(place + turn) % 3]} #{side}rule")
        for place, (author, side) in enumerate(sides.items())
        for turn, target in enumerate(sides)
    ]
    posts = pd.DataFrame(texts, columns=["author", "text"]).assign(created_at="2021-03-01 12:00")
    posts.to_csv(tmp_path / "posts.csv", index_label="id")
    pd.Series(sides, name="side")[:labelled].to_csv(tmp_path / "labels.csv", index_label="account")
    (tmp_path / "debate.toml").write_text(TOML)
    given = ["--labels", tmp_path / "labels.csv"] if labelled else []
    for command in (
        ["run", tmp_path / "posts.csv", "--debate", tmp_path / "debate.toml", *given],
        ["report", "--out", tmp_path / "report"],
    ):
        CliRunner().invoke(
            cli, [*map(str, command), "--store", str(tmp_path / "store")], catch_exceptions=False
        )
    assert said in (tmp_path / "report" / "index.html").read_text(encoding="utf-8")


def test_no_test_is_claimed_that_was_not_run(tmp_path):
    html = write_report(results({"a": [0.1], "b": [0.2]}), tmp_path).read_text(encoding="utf-8")
    assert 'id="methods"' in html and "permuting" not in html and "Pena, C." not in html


def test_the_name_of_a_side_is_not_broken_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    lines = page.locator("#answer th bdi").evaluate_all("all => all.map(n => n.getClientRects().length)")
    assert lines == [1, 1]


def test_the_answer_and_the_sides_give_one_share_for_the_tones_and_say_why_their_gaps_differ(page):
    [share] = re.findall(r"tones rest on (?:only )?(\d+%)", page.locator("#answer").inner_text())
    sides = " ".join(page.locator("#findings").text_content().split())
    assert f"so they rest on {share}." in sides
    assert "the top of the report pool all interactions" in sides


@pytest.mark.parametrize("doubt", [None, "unclear_seeds"])
def test_sides_that_are_in_doubt_are_called_so_above_the_answer(tmp_path, doubt):
    html = write_report(results({"a": [0.1], "b": [0.2]}, doubt=doubt), tmp_path).read_text(encoding="utf-8")
    assert ("The sides are in doubt" in html.partition("</header>")[0]) == bool(doubt)
