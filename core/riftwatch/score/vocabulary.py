"""What each spelling means in one debate: its valence, its part in a sentence, and whose seed it is."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from riftwatch.debate import Debate
from riftwatch.score import english
from riftwatch.score.hosts import PLATFORM_HOSTS, SHORTENERS
from riftwatch.score.valences import PICTURE_SELECTOR, emoji_valences, word_valences
from riftwatch.topics import with_built_in

# The bits of a role. What is MUTE is no evidence of stance.
NEGATOR, INTENSIFIER, SOFTENER, CONTRAST, CONJUNCTION, SUBJECT, ADVERB, VERB_ONLY = (1 << n for n in range(8))
MUTE, SEED, OPENS_PHRASE = (1 << n for n in range(8, 11))

_ROLES = {
    NEGATOR: english.NEGATORS,
    INTENSIFIER: english.INTENSIFIERS,
    SOFTENER: english.SOFTENERS,
    CONTRAST: english.CONTRASTS,
    CONJUNCTION: english.CONJUNCTIONS,
    SUBJECT: english.SUBJECTS,
    ADVERB: english.ADVERBS,
    VERB_ONLY: english.VERBS_ONLY,
    MUTE: ["rt", *(f"https://{host}" for host in SHORTENERS + PLATFORM_HOSTS)],
    0: english.NOT_NEGATING,  # a phrase takes the place of its words, and so of their roles
}
_PARTS = re.compile(r"[^\s\-_#＃@/,.]+")


class Vocabulary(NamedTuple):
    """Spellings as they would stand in a post."""

    valences: dict[str, float]
    roles: dict[str, int]
    sides: dict[str, int]


def vocabulary(debate: Debate) -> Vocabulary:
    roles = {word: role for role, words in _ROLES.items() for word in words}
    own = _own_words(debate)
    words = word_valences()
    words = {
        word: valence
        for word, valence in words.items()
        if valence and word not in own and (word.isalpha() or _keeps_valence(word, words, own, roles))
    }
    words |= {word.replace("'", ""): words[word] for word in words if "n't " in word}
    emoji = {emoji: valence for emoji, valence in emoji_valences(words).items() if emoji not in own}
    sides = {
        "#" + tag.replace("i\u0307", "i"): number  # lower() spells the Turkish İ with two code points
        for number, side in enumerate(debate.sides.values())
        for tag in side.hashtags
    }
    return Vocabulary(words | emoji, roles, sides)


def words_with_valence(phrases: Iterable[str], debate: Debate) -> list[str]:
    """Those of their words that would move a score in this debate."""
    words = {form for phrase in phrases for part in _PARTS.findall(phrase) for form in (part, *plurals(part))}
    return sorted(words & vocabulary(debate).valences.keys())


def _keeps_valence(phrase: str, words: dict[str, float], own: set[str], roles: dict[str, int]) -> bool:
    """Not if it has one of the debate's words, or if the rules cover it, as they do "not good"."""
    parts = _PARTS.findall(phrase)
    return own.isdisjoint(parts) and not (len(parts) > 1 and parts[0] in roles and parts[1] in words)


def _own_words(debate: Debate) -> set[str]:
    words = [tag for side in debate.sides.values() for tag in side.hashtags]
    topic_words = [word for words in with_built_in(debate.topics).values() for word in words]
    for phrase in (*debate.keywords, *debate.neutral_words, *topic_words):
        parts = _PARTS.findall(phrase.replace("’", "'").replace(PICTURE_SELECTOR, ""))
        words += [part.removesuffix("'s") for part in (*parts, "".join(parts))]
    return {form for word in words for form in (word, *plurals(word))}


def plurals(word: str) -> list[str]:
    """Every likely plural; a spelling that is no word does no harm.

    >>> plurals("fire"), plurals("hoax"), plurals("casualty")
    (['fires'], ['hoaxs', 'hoaxes'], ['casualtys', 'casualties'])
    """
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return [word + "s", word + "es"]
    return [word + "s", word[:-1] + "ies"] if word.endswith("y") else [word + "s"]
