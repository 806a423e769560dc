"""`riftwatch init`, on invented debates whose sides are known."""

import random
import re
import tomllib
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from click.testing import CliRunner

from helpers import QUARREL, command, run_files, write_posts
from riftwatch.analysis.proposal import by_markers, debate_toml, propose, read_sample
from riftwatch.analysis.proposal.result import Verdict
from riftwatch.analysis.proposal.sample import Sampler
from riftwatch.debate.file import Input, load_debate, parse_debate
from riftwatch.errors import RiftwatchError
from riftwatch.reading import open_archive
from riftwatch.simulation import Scenario, write_simulation
from riftwatch_cli.init import init

CATS, DOGS = ["catsrule", "purr", "teamcat"], ["dogsrule", "woof", "teamdog"]
START = datetime(2021, 3, 1, tzinfo=UTC)


def words(stem, count):
    return [f"{stem}{a}{b}" for a in "bcdfghjklm" for b in "aeiouyxwzq"][:count]


def pets(flags=(CATS, DOGS), sizes=(150, 150), posts=12, extra=lambda account, day, rng: ""):
    """Over 40 days. Sides share most words, and close some posts with a flag of their own."""
    rng, rows, shared = random.Random(1), [], words("zo", 100)
    sides = [side for side, size in enumerate(sizes) for _ in range(size)]
    for account, side in enumerate(sides):
        for _ in range(posts):
            day = rng.uniform(0, 40)
            text = rng.sample(shared, 7) + rng.sample(words("ku" + "ae"[side], 10), rng.random() < 0.5)
            text += ["#pets"] * (rng.random() < 0.3) + [extra(account, day, rng)]
            flag = rng.choice(flags[side]) if flags and rng.random() < 0.4 else ""
            text = [f"RT {flag}:", *text] if flag.startswith("@") else [*text, flag and f"#{flag}"]
            rows.append((f"t{len(rows)}", f"a{account}", START + timedelta(day), " ".join(text)))
    return rows


def proposal_of(tmp_path, rows, sides=2):
    path = write_posts(tmp_path / "posts.csv", rows)
    return propose(read_sample([open_archive(path, Input())])[0], sides)


def seeds_of(proposal):
    return {frozenset(seed.lstrip("#") for seed in side.seeds) for side in proposal.sides}


def by_time(account, day, rng):
    return " ".join(f"#{tag}" for tag in rng.sample(words("pre" if day < 20 else "post", 3), 2))


def by_language(account, day, rng):
    stem = ("fr", "de")[account % 2]
    return " ".join([*rng.sample(words(stem, 40), 10), "#" + rng.choice(words("tag" + stem, 3))])


def stuffing(account, day, rng):
    return " ".join(f"#{tag}" for tag in words("buy", 8)) if account % 4 == 0 else ""


@pytest.mark.parametrize("sizes", [(150, 150), (258, 43)])
def test_the_sides_are_found_and_the_shared_hashtag_is_a_keyword(tmp_path, sizes):
    proposal = proposal_of(tmp_path, pets(sizes=sizes))
    assert proposal.verdict is Verdict.CLEAR
    assert seeds_of(proposal) == {frozenset(CATS), frozenset(DOGS)}
    assert [tag.name for tag in proposal.keywords] == ["pets"]
    for side in proposal.sides:
        assert len(side.examples) == 3
        assert all(any(seed in post for seed in side.seeds) for post in side.examples)


@pytest.mark.parametrize("distraction", [by_time, by_language, stuffing])
def test_a_stronger_split_that_is_not_of_opinion_is_passed_over(tmp_path, distraction):
    assert seeds_of(proposal_of(tmp_path, pets(extra=distraction))) == {frozenset(CATS), frozenset(DOGS)}


@pytest.mark.parametrize("extra", [by_time, lambda account, day, rng: "#" + rng.choice(CATS + DOGS)])
@pytest.mark.parametrize(("sizes", "posts"), [((150, 150), 12), ((25, 25), 4), ((1500, 1500), 1)])
def test_hashtags_that_belong_to_nobody_give_no_sides(tmp_path, extra, sizes, posts):
    proposal = proposal_of(tmp_path, pets(flags=None, sizes=sizes, posts=posts, extra=extra))
    assert proposal.verdict is Verdict.NO_OPPOSITION
    assert not proposal.sides


def test_with_one_post_each_markers_that_go_together_are_a_weak_proposal(tmp_path, monkeypatch):
    def flags(account, day, rng):
        return " ".join(f"#{tag}" for tag in rng.sample([CATS, DOGS][account >= 2000], rng.choice([1, 2])))

    proposal = proposal_of(tmp_path, pets(flags=None, sizes=(2000, 2000), posts=1, extra=flags))
    assert (proposal.verdict, proposal.across_posts) == (Verdict.WEAK, False)
    assert seeds_of(proposal) == {frozenset(CATS), frozenset(DOGS)}

    monkeypatch.setattr(by_markers, "MOST_SHUFFLES", 1)  # the verdict is tested above
    out = tmp_path / "debate.toml"
    for options, status, seeds in (([], 1, 0), (["--accept-weak", "--force"], 0, 3)):
        result = CliRunner().invoke(init, [str(tmp_path / "posts.csv"), "--out", str(out), *options])
        assert result.exit_code == status
        assert [len(side.seeds) for side in load_debate(out).sides.values()] == [seeds, seeds]
        assert '"purr"' in out.read_text()


def forum(tmp_path, across, column="reply_post_id"):
    """Exchanges of two posts. Even and odd accounts are opponents, and `across` of the exchanges cross."""
    rng, rows = random.Random(1), []
    for thread in range(900):
        first = rng.randrange(80)
        second = 2 * rng.randrange(40) + (first + (rng.random() < across)) % 2
        for turn, account in enumerate([first, second, first]):
            parent = f"p{thread}x{turn - 1}" if column == "reply_post_id" else f"a{first + second - account}"
            text = f"I say {['tabby kittens', 'spaniel puppies'][account % 2]}, you stupid fool"
            rows.append((f"p{thread}x{turn}", f"a{account}", START, text, parent if turn else ""))
    path = write_posts(tmp_path / "posts.csv", rows, ("id", "author", "created_at", "text", column))
    return propose(read_sample([open_archive(path, Input())])[0])


@pytest.mark.parametrize("column", ["reply_post_id", "reply_to"])
def test_in_a_forum_the_seeds_are_accounts_that_answer_each_other(tmp_path, column):
    proposal = forum(tmp_path, 0.85, column)
    assert proposal.verdict is Verdict.CLEAR
    sides = parse_debate(debate_toml(proposal)).sides.values()
    assert sorted([int(name[1:]) % 2 for name in side.accounts] for side in sides) == [[0] * 5, [1] * 5]
    assert not any(side.phrases for side in sides)
    for side in proposal.sides:
        phrases = [phrase.name for phrase in side.phrases]
        assert ["tabby kittens", "spaniel puppies"][int(side.accounts[0].name[1:]) % 2] in phrases


@pytest.mark.parametrize("across", [0.5, 0.1])
def test_replies_at_random_or_among_friends_give_no_sides(tmp_path, across):
    assert not forum(tmp_path, across).sides


def test_without_hashtags_the_seeds_are_reposted_accounts(tmp_path):
    flags = [["@tom", "@felix", "@kitty"], ["@rex", "@fido", "@spot"]]
    proposal = proposal_of(tmp_path, pets(flags))
    assert seeds_of(proposal) == set(map(frozenset, flags))
    assert ("felix", "kitty", "tom") in [
        side.accounts for side in parse_debate(debate_toml(proposal)).sides.values()
    ]


@pytest.mark.parametrize("sides", [2, 3])
def test_run_finds_the_simulated_sides_from_the_proposal(tmp_path, sides):
    scenario = Scenario(posts=30_000, accounts=1_000, weeks=4, sides=sides, hostile_weeks=())
    posts = write_simulation(scenario, tmp_path / "sim")
    proposal = propose(read_sample([open_archive(posts, Input())])[0], sides)
    found = run_files(tmp_path / "store", posts, debate=parse_debate(debate_toml(proposal))).accounts()
    truth = pd.read_csv(tmp_path / "sim/truth/labels.csv").set_index("account")["side"]
    table = pd.crosstab(found["account"].map(truth), found["side"], normalize="index")
    assert table.idxmax(axis=1).nunique() == sides
    assert table.max(axis=1).mean() > 0.9


def test_order_and_repeats_change_nothing(tmp_path):
    rows = pets()
    mixed = random.Random(2).sample(rows + rows[:500], len(rows) + 500)
    assert debate_toml(proposal_of(tmp_path, mixed)) == debate_toml(proposal_of(tmp_path, rows))


def test_the_sample_is_bounded_and_the_same_in_any_order(tmp_path):
    path = write_posts(tmp_path / "posts.csv", pets())
    (posts,) = (block.parse().posts for block in open_archive(path, Input()).blocks())
    samples = []
    for seed, step in ((1, 100), (2, 777), (3, 10_000)):
        sampler = Sampler(most_posts=203, most_each=5)
        rows = random.Random(seed).sample(2 * list(range(len(posts))), 2 * len(posts))
        for start in range(0, len(rows), step):
            sampler.update(posts.take(rows[start : start + step]))
        samples.append(sampler.snapshot())
    assert all(sample.posts.equals(samples[0].posts) and not sample.is_whole for sample in samples)
    assert samples[0].accounts.tolist() == [account for account in range(40) for _ in range(5)]


def test_text_stays_text_in_the_file_and_on_the_terminal(tmp_path):
    nasty = '\n[sides.evil]\r\nhashtags = ["x"] \x1b[2J\x7f\x9b\u202e\u2028 [bold]hi[/bold] """ \\'
    posts = write_posts(tmp_path / "posts.csv", pets([["кошки", "猫"], DOGS], extra=lambda *_: nasty))
    out = tmp_path / "debate.toml"
    result = CliRunner().invoke(init, [str(posts), "--out", str(out), "--name", 'a "b"\n\\'], color=True)
    debate = load_debate(out)
    assert debate.name == 'a "b" \\'
    assert {side.hashtags for side in debate.sides.values()} == {("кошки", "猫"), tuple(sorted(DOGS))}
    for shown in (out.read_text(encoding="utf-8"), result.output):
        assert "[bold]hi[/bold]" in shown
        assert shown.replace("\n", "").isprintable()


def test_input_settings_are_used_and_handed_on(tmp_path):
    header = ("id", "Wer", "created_at", 'Der "Text"')
    posts = write_posts(tmp_path / "posts.csv", pets(), header)
    given = '[input]\nday_first = false\n[columns]\nauthor = "Wer"\ntext = \'Der "Text"\'\n'
    (tmp_path / "input.toml").write_text(given)
    assert command("init", posts, "--debate", "input.toml", cwd=tmp_path).returncode == 0
    written = tomllib.loads((tmp_path / "debate.toml").read_text())
    assert {key: written[key] for key in ("input", "columns")} == tomllib.loads(given)


def test_no_file_is_replaced_unasked_and_the_posts_never(tmp_path):
    posts, out = write_posts(tmp_path / "posts.csv", pets()), tmp_path / "debate.toml"
    out.write_text("mine")
    with pytest.raises(RiftwatchError, match="--force"):
        init([str(posts), "--out", str(out)])
    with pytest.raises(RiftwatchError, match="one of the files to read"):
        init([str(posts), "--out", str(posts), "--force"])
    assert out.read_text() == "mine"
    assert CliRunner().invoke(init, [str(posts), "--out", str(out), "--force"]).exit_code == 0
    assert len(load_debate(out).sides) == 2


@pytest.mark.parametrize(
    "rows", [QUARREL, [(*row[:3], "no tags") for row in QUARREL], [(*QUARREL[0][:3], "#a " * 9)]]
)
def test_too_little_gives_a_file_to_fill_in_and_run_points_back(tmp_path, rows):
    posts, out = write_posts(tmp_path / "posts.csv", rows), tmp_path / "debate.toml"
    result = CliRunner().invoke(init, [str(posts), "--out", str(out)])
    assert result.exit_code == 1
    assert "too few accounts" in result.output
    with pytest.raises(RiftwatchError, match=re.escape("`riftwatch init")):
        run_files(tmp_path / "store", posts, debate=load_debate(out))


def test_no_posts_are_an_error(tmp_path):
    with pytest.raises(RiftwatchError, match="no posts"):
        proposal_of(tmp_path, [("1", "ann", "not a date", "hello")])
