"""The `evidence` column: what a post says about its author's side, leaving out what l measures."""

import numpy as np
import pyarrow as pa

from riftwatch import posts
from riftwatch.compiled import Array, Column, Ragged, byte_rows
from riftwatch.hashing import mix
from riftwatch.score.addresses import host_key
from riftwatch.score.alphabet import alphabet
from riftwatch.score.characters import NO_KEY, Key
from riftwatch.score.columns import strings, unnest
from riftwatch.score.lexicon import NO_SIDE, Lexicon, find
from riftwatch.score.loops import hot_step, loop
from riftwatch.score.tokens import EMOJI, HASHTAG, URL, WORD
from riftwatch.score.vocabulary import MUTE

_SHIFT = posts.EVIDENCE_TYPE_SHIFT


def evidence_column(tokens: Ragged, links: Column, lexicon: Lexicon) -> pa.Array:
    has_links, link_offsets, urls = unnest(links)
    hosts = np.empty(len(urls), Key)
    if len(urls):
        _find_hosts(*byte_rows(urls), alphabet(), *lexicon, hosts)
    pieces, offsets = np.empty(len(tokens.values) + len(hosts), "<u4"), np.zeros_like(tokens.offsets)
    _collect(*tokens, has_links, link_offsets, hosts, offsets, pieces)
    return strings(Ragged(offsets * pieces.itemsize, pieces[: offsets[-1]]), pa.binary())


@loop
def _find_hosts(rows: Array, data: Array, table: Array, slots: Array, entries: Array, hosts: Array) -> None:
    for n in range(len(hosts)):
        key = host_key(data[: rows[n + 1]], rows[n] + 0, table)
        hosts[n] = NO_KEY if find(slots, entries, key).role & MUTE else key


@loop
def _collect(
    rows: Array, tokens: Array, has_links: Array, links: Array, hosts: Array, offsets: Array, pieces: Array
) -> None:
    count = 0
    for row in range(len(has_links)):
        post = tokens[rows[row] : rows[row + 1]]
        last_word = len(post) - 1
        while last_word >= 0 and post[last_word].kind != WORD:
            last_word -= 1
        for n in range(len(post)):
            token = post[n]
            if token.kind == HASHTAG and token.side != NO_SIDE:
                pieces[count] = posts.SEED << _SHIFT | token.side * 2 + (n > last_word)
                count += 1
            else:
                # Written, then kept or not: a branch here would be mispredicted at every few words.
                is_host = (token.kind == URL) & (token.key != NO_KEY) & (not has_links[row])
                type = posts.HASHTAG * (token.kind == HASHTAG) + posts.DOMAIN * is_host  # else WORD, 0
                pieces[np.uint64(count)] = _piece(type, token.key)
                count += ((token.kind <= EMOJI) | is_host) & (token.role & MUTE == 0)
        for n in range(links[row], links[row + 1]):
            if has_links[row] and hosts[n] != NO_KEY:
                pieces[count] = _piece(posts.DOMAIN, hosts[n])
                count += 1
        offsets[row + 1] = count


@hot_step
def _piece(type: int, key: Key) -> Key:
    return Key(type) << Key(_SHIFT) | mix(key + Key(type)) >> Key(64 - _SHIFT)
