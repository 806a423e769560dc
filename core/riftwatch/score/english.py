"""The English that the lexicon files leave out. These lists were written for Riftwatch, not fitted."""
# ruff: noqa: SIM905

_AUXILIARIES = "ai are ca could did does do had has have is might must need sha should was were wo would"
NEGATORS = [
    *(stem + ending for stem in _AUXILIARIES.split() for ending in ("n't", "nt")),
    *"not no never none nobody nothing nowhere neither nor cannot without hardly scarcely barely".split(),
]
INTENSIFIERS = """
    very really so too extremely absolutely totally utterly completely truly deeply highly incredibly
    thoroughly entirely seriously especially terribly awfully hugely downright such most total utter
    absolute complete fucking fuckin freaking bloody damn
""".split()
SOFTENERS = [*"slightly somewhat mildly fairly partly kinda sorta bit".split(), "kind of", "sort of"]
CONTRASTS = ["but", "however", "whereas"]
CONJUNCTIONS = ["and", "while", "because", "although", "though", "unlike"]
# "like" is praise in "I like it" and "don't like it", but mostly compares: "people like you".
VERBS_ONLY = ["like"]
SUBJECTS = ["i", "we", "you", "u", "they"]
SECOND_PERSON = "you u ya your ur yours you're youre you've you'll you'd y'all yourself yourselves".split()
ADVERBS = ["do", "still", "also", "actually"]  # these stand between a subject and its verb
NOT_NEGATING = ["not only", "not just", "nothing but"]

# An emoji takes the valence of its name. These names ("thumbs up", "broken heart") lack one or mislead.
EMOJI_VALENCES = {
    "❤♥💕💖💗💙💚💛💜🧡🥰😍": 2.5,
    "👍👏🙌👌🎉💯": 1.5,
    "🙄😒🤦😤😔💔": -1.5,
    "👎🤡💩🤥🤢": -2.0,
    "🖕🤬😡🤮": -3.0,
}
