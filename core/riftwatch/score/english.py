"""The English that the lexicon files leave out. These lists were written for Riftwatch, not fitted."""

_AUXILIARIES = "ai are ca could did does do had has have is might must need sha should was were wo would"
NEGATORS = [
    *(stem + ending for stem in _AUXILIARIES.split() for ending in ("n't", "nt")),
    *"not no never none nobody nothing nowhere neither nor cannot without hardly scarcely barely".split(),
]
INTENSIFIERS = """
    very really so too extremely absolutely totally utterly completely truly deeply highly incredibly
    thoroughly entirely seriously especially terribly awfully hugely downright such most total utter
    absolute complete fucking fuckin freaking bloody
""".split()
SOFTENERS = [*"slightly somewhat mildly fairly partly kinda sorta bit".split(), "kind of", "sort of"]
CONTRASTS = ["but", "however", "whereas"]
CONJUNCTIONS = ["and", "while", "because", "although", "though", "unlike"]
NOT_NEGATING = ["not only", "not just", "can't wait", "cant wait", "cannot wait", "nothing but"]

# An emoji takes the valence of its name. These names ("thumbs up", "red heart") have none, or mislead.
EMOJI_VALENCES = {
    "❤♥💕💖💗💙💚💛💜🧡🥰😍": 2.5,
    "👍👏🙌": 1.5,
    "🙄😒🤦😤": -1.5,
    "👎🤡💩🤥🤢": -2.0,
    "🖕🤬😡🤮": -3.0,
}
