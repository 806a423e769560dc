"""Whether a text is about the debate."""

import re
import unicodedata
from collections.abc import Iterable

# Thai, Chinese, Japanese and Korean put no space where a keyword ends.
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"


class Keywords:
    """Whole words and phrases, in any letter case. A word is also found as a hashtag, but not the reverse.

    >>> keywords = Keywords(["Carbon tax", "coal", "#COP"])
    >>> [keywords.occur_in(text) for text in ("CARBON\\ntax!", "#Coal", "a coalition", "a cop", "#cop30")]
    [True, True, False, False, False]
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        split = [words for phrase in phrases if (words := _folded(phrase).split())]
        self._searches = [(max(words, key=len), _pattern(words).search) for words in split]

    def occur_in(self, text: str) -> bool:
        text = _folded(text)
        # Looking for a phrase's longest word is far quicker than its pattern, and mostly fails.
        return any(search(text) for word, search in self._searches if word in text)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _pattern(words: list[str]) -> re.Pattern[str]:
    before = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, words[0][0]) else ""
    after = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, words[-1][-1]) else ""
    return re.compile(before + r"[-\s]+".join(map(re.escape, words)) + after)
