import pytest

from score.scoring import tone, toward


def test_one_word_by_hand():
    """VADER rates "idiot" -2.3 and AFINN -3 of 5, so its valence is -2.35."""
    assert tone("idiot") == round(1e6 * -2.35 / (2.35**2 + 15) ** 0.5)


@pytest.mark.parametrize(
    "text",
    [
        *["thanks, lovely work", "I like you", "not bad", "never a liar", "can't wait to enjoy it"],
        *["not only clever", "fucking great", "ugly but wonderful", "goooood", "#wonderful"],
        *["👍", "👍🏿", "❤", "❤️", "😊", "not 😊", ":)", "see you:-)", ":D", "<3", "&lt;333"],
    ],
)
def test_positive(text):
    assert tone(text) > 0


@pytest.mark.parametrize(
    "text",
    [
        *["I do not trust you", "I don't trust you", "I don’t trust you", "i dont trust you"],
        *["I don&#39;t trust you", "no good", "I don't like liars", "I don't trust them #stupid"],
        *[
            "not now, idiot",
            "no you idiot",
            "wonderful but ugly",
            "baaaad",
            "the idiot's plan",
            "fed up",
            "a cover-up",
        ],
        *["cant stand it", "#Stupid", "_stupid_", "😡", "🤦🏽‍♀️", "💔", ":(", ":'(((", "</3"],
    ],
)
def test_negative(text):
    assert tone(text) < 0


@pytest.mark.parametrize(
    "text",
    [
        *[None, "", "THE TABLE!!!", "not very", "people like them", "he'll go, I'll stay", "kind of a table"],
        *["@idiot", "https://love.example/great", "love.com", "love@great.example", "pic.example/love"],
        *["143 in TX", "KKK", "🇺🇸", "🎲", "(see note:(a))", "<3%", "a &gt; b"],
        *["#ClimateHoax", "#yes", "yes", "no", "crisis", "hoaxes", "#disaster", "FIRES", "casualties"],
    ],
)
def test_no_valence_is_exactly_zero(text):
    assert tone(text) == 0


def test_degrees_of_force():
    texts = ["slightly stupid", "stupid", "stupid!", "STUPID", "very stupid", "very STUPID!!!"]
    scores = [tone(text) for text in texts]
    assert scores == sorted(set(scores), reverse=True)
    assert tone("stupid!!!") == tone("stupid!!!!!!!!")


def test_scores_saturate_within_bounds():
    assert (tone("hate " * 5000), tone("love " * 5000)) == (-1_000_000, 1_000_000)


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("@a you are wonderful but @b is an idiot", {"a": 1, "b": -1}),
        ("@a you are an idiot, @b is wonderful", {"a": -1, "b": 1}),
        ("I love @a and hate @b", {"a": 1, "b": -1}),
        ("so @a is really quite clever and lovely and @b is awful", {"a": 1, "b": -1}),
        ("so @a is lovely. What a stupid, awful man @b is", {"a": 1, "b": -1}),
        ("I love @a, @b and @c but hate @d", {"a": 1, "b": 1, "c": 1, "d": -1}),
        ("so @a is an idiot. I had lunch with @b", {"a": -1, "b": 0}),
        ("@a I think @b is an idiot", {"a": -1, "b": -1}),
        ("@a ask the lovely @b. You are an idiot", {"a": -1, "b": 1}),
    ],
)
def test_several_targets(text, signs):
    assert {handle: (score > 0) - (score < 0) for handle, score in toward(text).items()} == signs


def test_addressees_get_the_whole_text():
    text = "That is wrong. Read it again, slowly, and then once more. Idiot!"
    whole = tone(text)
    assert toward(f".@a @b {text}") == {"a": whole, "b": whole}
    scores = toward("@a @b why all the hate @b but @c lies")
    assert scores["a"] == scores["b"] == tone("why all the hate but lies")
    assert toward(f"{text} So says @a, and @A again") == {"a": whole}
    assert toward(text, reply_author_handle="a", quote_author_handle="b") == {"a": whole, "b": whole}
    assert toward(text, mentions=[{"handle": "a"}, {"handle": "b"}]) == {"a": whole, "b": whole}
