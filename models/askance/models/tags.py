"""The labels that a verifier's tagger gives each word: one from each group."""

from typing import Literal, get_args

Part = Literal[
    "other",
    "noun",
    "plural",
    "pronoun",
    "asking",
    "determiner",
    "adjective",
    "number",
    "past",
    "present",
    "modal",
    "participle",
    "infinitive",
    "preposition",
    "adverb",
    "conjunction",
    "interjection",
]
EntityKind = Literal["none", "person", "organisation", "place", "time", "thing"]
Edge = Literal["none", "begins", "inside"]
Function = Literal[
    "other",
    "subject",
    "object",
    "owner",
    "complement",
    "apposition",
    "oblique",
    "article",
    "verb",
    "relative",
    "reported",
    "joined",
    "joined verb",
    "empty",
]

GROUPS: dict[str, tuple[str, ...]] = {
    "part": get_args(Part),
    "kind": get_args(EntityKind),
    "name": get_args(Edge),
    "phrase": get_args(Edge),
    "role": get_args(Function),
    "subject": ("no", "yes"),
}
