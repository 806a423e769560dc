"""A vocabulary as a hash table of keys, and looking tokens up in it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from riftwatch.compiled import Array, Ragged
from riftwatch.score.characters import NO_KEY, Key, ascii_lower, extend
from riftwatch.score.columns import encode
from riftwatch.score.loops import Record, hot_step, loop, step
from riftwatch.score.tokens import HASHTAG, STRETCHED, URL, WORD, tokenise
from riftwatch.score.vocabulary import MUTE, OPENS_PHRASE, SEED, Vocabulary

_ENTRY = np.dtype(
    [("key", Key), ("valence", np.float32), ("role", np.uint16), ("side", np.uint8)], align=True
)
_SLOTS_PER_ENTRY = 12  # most words are in no lexicon, and should meet an empty slot at once


class Lexicon(NamedTuple):
    slots: Array  # numbers of entries, placed by linear probing
    entries: Array  # the first is blank, and is what an unknown key finds


def compile_lexicon(vocabulary: Vocabulary) -> Lexicon:
    valence_keys, valences, valence_openers = _spell(vocabulary.valences)
    role_keys, roles, role_openers = _spell(vocabulary.roles)
    side_keys, sides, _ = _spell(vocabulary.sides)
    openers = np.concatenate([valence_openers, role_openers])
    keys = np.sort(np.concatenate([[NO_KEY], valence_keys, role_keys, side_keys, openers]))
    keys = keys[np.append(True, keys[1:] != keys[:-1])]

    entries = np.zeros(len(keys), _ENTRY)
    entries["key"] = keys
    entries["valence"][keys.searchsorted(valence_keys)] = valences
    entries["side"][keys.searchsorted(side_keys)] = sides
    entries["role"][keys.searchsorted(role_keys)] = roles
    entries["role"][keys.searchsorted(side_keys)] |= SEED
    entries["role"][keys.searchsorted(openers)] |= OPENS_PHRASE
    entries["role"][entries["valence"] != 0] |= MUTE

    slots = np.zeros(1 << (len(keys) * _SLOTS_PER_ENTRY).bit_length(), np.uint32)
    _place(slots, entries)
    return Lexicon(slots, entries)


def _spell(meanings: Mapping[str, float]) -> tuple[Array, Array, Array]:
    """Keys and meanings of the spellings that read as one token or two words, and keys of first words.

    They go through the same tokeniser as posts, so the two cannot disagree.
    """
    texts = encode(list(meanings))
    offsets, tokens = tokenise(texts, np.zeros(len(meanings), np.uint8))
    rows = np.flatnonzero(np.diff(offsets))
    first, last, size = tokens[offsets[rows]], tokens[offsets[rows + 1] - 1], np.diff(offsets)[rows]
    is_whole = (first["start"] == texts.offsets[rows]) & (last["end"] == texts.offsets[rows + 1])
    is_single = is_whole & (size == 1) & (first["kind"] <= URL) & (first["key"] != NO_KEY)
    is_phrase = is_whole & (size == 2) & (first["kind"] == WORD) & (last["kind"] == WORD)
    keys = np.where(is_phrase, _phrase_keys(first["key"], last["key"]), first["key"])
    kept = is_single | is_phrase
    return keys[kept], np.array(list(meanings.values()))[rows[kept]], first["key"][is_phrase]


def _phrase_keys(first: Array, second: Array) -> Any:
    return first * Key(3) + (second >> Key(1))


_phrase_key = hot_step(_phrase_keys)  # the same sum, for one pair of words inside a loop


@loop
def _place(slots: Array, entries: Array) -> None:
    for number in range(1, len(entries)):
        slots[_slot(slots, entries, entries[number].key)] = number


@hot_step
def _slot(slots: Array, entries: Array, key: Key) -> Key:
    """The slot that holds this key, or else the empty one where it belongs."""
    mask = Key(len(slots) - 1)
    slot = key >> Key(36) & mask
    while slots[slot] and entries[slots[slot]].key != key:
        slot = slot + Key(1) & mask
    return slot


@hot_step
def find(slots: Array, entries: Array, key: Key) -> Record:
    return entries[slots[_slot(slots, entries, key)]]


def look_up(tokens: Ragged, texts: Ragged, lexicon: Lexicon) -> None:
    """Fill in the role and valence of every token."""
    _look_up(*tokens, texts.values, *lexicon)


@loop
def _look_up(offsets: Array, tokens: Array, data: Array, slots: Array, entries: Array) -> None:
    for row in range(len(offsets) - 1):
        post = tokens[offsets[row] : offsets[row + 1]]
        for n in range(len(post)):
            token = post[n]
            entry = find(slots, entries, token.key if token.kind <= URL else NO_KEY)
            if token.style & STRETCHED and entry.key == NO_KEY:
                entry = _find_unstretched(slots, entries, data[token.start : token.end])
            token.valence, token.role = entry.valence, entry.role
            if token.kind == HASHTAG:
                token.role &= MUTE | SEED  # "#not" negates nothing
            elif n and post[n - 1].role & OPENS_PHRASE and token.kind == WORD:
                _join(post[n - 1], token, find(slots, entries, _phrase_key(post[n - 1].key, token.key)))


@step
def _join(first: Record, second: Record, phrase: Record) -> None:
    """If two words are a phrase, the first stands for it and the second for nothing."""
    if phrase.key != NO_KEY:
        first.valence, first.role = phrase.valence, phrase.role | first.role & MUTE
        second.valence, second.role = 0, (phrase.role | second.role) & MUTE


@step
def _find_unstretched(slots: Array, entries: Array, word: Array) -> Record:
    """Read "goooood" as "good" or, failing that, "baaaad" as "bad"."""
    doubled = single = NO_KEY
    at = 0
    while at < len(word):
        letter, run = ascii_lower(word[at]), 1
        while at + run < len(word) and ascii_lower(word[at + run]) == letter:
            run += 1
        if run == len(word):
            break  # "KKK" is not a long "kk"
        doubled, single = extend(doubled, letter), extend(single, letter)
        if run >= 2:
            doubled = extend(doubled, letter)
        if run == 2:
            single = extend(single, letter)
        at += run
    entry = find(slots, entries, doubled)
    return entry if entry.key != NO_KEY else find(slots, entries, single)
