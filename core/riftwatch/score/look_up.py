"""Each token's valence and role: as a word, as part of a phrase, or as a hashtag of several words."""

from typing import NamedTuple

import numpy as np

from riftwatch.score.alphabet import CODE, SILENT, alphabet
from riftwatch.score.characters import NO_KEY, extend, read_char
from riftwatch.score.hashtag_valence import CACHE_SIZE, CACHED_TAG, split_valence
from riftwatch.score.lexicon import Lexicon, find, phrase_key
from riftwatch.score.tokens import ELONGATED, HASHTAG, MENTION, URL, WORD
from riftwatch.score.vocabulary import DISASTER, INSULT, NOT_EVIDENCE, OPENS_PHRASE, PROFANE, SEED
from riftwatch.support.array_types import Bytes, Int32s, Integers, Record, Records, UInt32s
from riftwatch.support.compiled import Ragged, hot_step, loop, step
from riftwatch.support.instructions import trailing_zeros

Bits = np.uint64
_OF_HASHTAGS = NOT_EVIDENCE | SEED | INSULT | PROFANE | DISASTER  # "#not" negates nothing


class PostSummaries(NamedTuple):
    """The roles and styles that occur in each post, so that later steps can skip the posts without them."""

    roles: Int32s
    styles: Int32s
    handles: Int32s  # how many


def look_up(tokens: Ragged, texts: Ragged, lexicon: Lexicon) -> PostSummaries:
    """Fill in every token's role and valence."""
    summaries = PostSummaries(*np.empty((3, len(tokens.offsets) - 1), np.int32))
    _look_up(*tokens, texts.values, alphabet(), *lexicon, np.zeros(CACHE_SIZE, CACHED_TAG), summaries)
    return summaries


@loop
def _look_up(
    offsets: Integers,
    tokens: Records,
    data: Bytes,
    table: UInt32s,
    slots: UInt32s,
    entries: Records,
    cache: Records,
    summaries: PostSummaries,
) -> None:
    for row in range(len(offsets) - 1):
        post = tokens[offsets[row] : offsets[row + 1]]
        roles = styles = handles = 0
        openers = Bits(0)  # a bit for each of the first 63 tokens, and one for the rest
        for n in range(len(post)):
            token = post[n]
            entry = find(slots, entries, token.key if token.kind <= URL else NO_KEY)
            if token.style & ELONGATED and entry.key == NO_KEY:
                entry = _find_shortened(slots, entries, data[token.start : token.end], table)
            token.valence, token.role = entry.valence, entry.role
            if token.kind == HASHTAG:
                token.role &= _OF_HASHTAGS
                if entry.key == NO_KEY:
                    token.valence = split_valence(token, data, table, slots, entries, cache)
                    token.role = NOT_EVIDENCE * (token.valence != 0)
            roles |= token.role
            styles |= token.style
            handles += token.kind == MENTION
            openers |= Bits(token.role & OPENS_PHRASE != 0) << Bits(min(n, 63))
        roles |= _join_phrases(post, openers, slots, entries)
        summaries.roles[row], summaries.styles[row], summaries.handles[row] = roles, styles, handles


@hot_step
def _join_phrases(post: Records, openers: Bits, slots: UInt32s, entries: Records) -> int:
    """Join a post's phrases and return their roles. For speed, only words that can open one are visited."""
    free = roles = 0
    while openers:
        n = trailing_zeros(openers)
        openers &= openers - Bits(1)
        for start in range(n, n + 1 if n < 63 else len(post)):
            if start >= free and post[start].role & OPENS_PHRASE:
                free = _join(post, start, slots, entries)
                roles |= post[start].role
    return roles


@hot_step
def _join(post: Records, start: int, slots: UInt32s, entries: Records) -> int:
    """Let the first word of the longest phrase at `start` stand for all of it. Returns its end."""
    key, phrase, end = post[start].key, entries[0], start + 1
    for n in range(start + 1, len(post)):
        key = phrase_key(key, post[n].key)
        entry = find(slots, entries, key)
        if entry.key == NO_KEY or post[n].kind != WORD:
            break
        if entry.role != OPENS_PHRASE:
            phrase, end = entry, n + 1
    if end > start + 1:
        post[start].valence, post[start].role = phrase.valence, phrase.role | post[start].role & NOT_EVIDENCE
        for n in range(start + 1, end):
            post[n].valence, post[n].role = 0, (phrase.role | post[n].role) & NOT_EVIDENCE
    return end


@step
def _find_shortened(slots: UInt32s, entries: Records, word: Bytes, table: UInt32s) -> Record:
    """Read "goooood" as "good" or, failing that, "baaaad" as "bad" or "fuuckkk" as "fuck"."""
    doubled = single = bare = NO_KEY
    letter, at = read_char(word, 0, table)
    runs = 0
    while letter:
        run = 1
        following, at = read_char(word, at, table)
        while following & CODE == letter & CODE or following & SILENT:
            run += not following & SILENT
            following, at = read_char(word, at, table)
        doubled, single, bare = extend(doubled, letter), extend(single, letter), extend(bare, letter)
        if run >= 2:
            doubled = extend(doubled, letter)
        if run == 2:
            single = extend(single, letter)
        letter, runs = following, runs + 1
    if runs > 1:  # "KKK" is not a long "kk"
        for key in (doubled, single, bare):
            entry = find(slots, entries, key)
            if entry.key != NO_KEY:
                return entry
    return entries[0]
