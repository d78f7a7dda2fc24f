"""Labels for the tagger, from spaCy's parser and WordNet. They are model-labelled, and no user needs either.

python parsing.py WORDNET_FOLDER < sentences.txt > tagged.jsonl

It imports nothing of Askance's, so that it can run where spaCy's `en_core_web_trf` is installed.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Token = Any
Labels = dict[str, str]

_PARTS = {
    "NN NNP": "noun",
    "NNS NNPS": "plural",
    "PRP PRP$ EX": "pronoun",
    "WP WP$ WDT WRB": "asking",
    "DT PDT": "determiner",
    "JJ JJR JJS": "adjective",
    "CD $": "number",
    "VBD": "past",
    "VBZ VBP": "present",
    "MD": "modal",
    "VBN": "participle",
    "VB VBG": "infinitive",
    "IN TO": "preposition",
    "RB RBR RBS RP": "adverb",
    "CC": "conjunction",
    "UH": "interjection",
}
_ENTITIES = {
    "PERSON": "person",
    "ORG": "organisation",
    "GPE LOC": "place",
    "FAC PRODUCT EVENT WORK_OF_ART LAW": "thing",
    "DATE TIME": "time",
}
_ROLES = {
    "nsubj nsubjpass": "subject",
    "dobj dative": "object",
    "poss": "owner",
    "attr oprd": "complement",
    "appos": "apposition",
    "pobj": "oblique",
    "det": "article",
    "ROOT": "verb",
    "relcl": "relative",
    "ccomp": "reported",
}
# WordNet's files of nouns, by number.
_SENSES = {"18": "person", "14": "organisation", "15": "place", "28": "time"}
_LINKING = ("be", "seem", "appear", "take", "cost", "become", "turn", "make", "remain", "look", "feel")


def senses(folder: Path) -> dict[str, str]:
    """Return the kind of each noun's commonest sense."""

    def lines(name: str) -> Iterator[list[str]]:
        return (line.split() for line in (folder / name).read_text().splitlines() if not line.startswith(" "))

    files = {fields[0]: fields[1] for fields in lines("data.noun")}
    return {fields[0]: _SENSES.get(files[fields[-int(fields[2])]], "thing") for fields in lines("index.noun")}


def labelled(document: Any, kinds: dict[str, str]) -> list[tuple[Token, Labels]]:
    subjects = [child for token in document if token.dep_ == "ROOT" for child in token.children if "subj" in child.dep_]
    inside = {token.i for subject in subjects[:1] for token in subject.subtree}
    phrases = {
        token.i: "begins" if token == chunk[0] else "inside" for chunk in document.noun_chunks for token in chunk
    }
    found = []
    for token in document:
        entity = _among(_ENTITIES, token.ent_type_)
        is_name = token.tag_.startswith("NNP") if not token.ent_type_ else entity not in (None, "time")
        kind = entity or (kinds.get(token.lemma_.lower(), "thing") if token.tag_.startswith("NN") else "none")
        labels = {
            "part": _among(_PARTS, token.tag_) or "other",
            "kind": kind,
            "name": "none" if not is_name else "inside" if token.ent_iob_ == "I" or _goes_on(token) else "begins",
            "phrase": phrases.get(token.i, "none"),
            "role": _role(token),
            "subject": "yes" if token.i in inside else "no",
        }
        found.append((token, labels))
    return found


def _among(table: dict[str, str], label: str) -> str | None:
    return next((ours for theirs, ours in table.items() if label in theirs.split()), None)


def _goes_on(token: Token) -> bool:
    return bool(token.i and not token.ent_type_ and token.nbor(-1).tag_.startswith("NNP"))


def _role(token: Token) -> str:
    if token.dep_ == "expl" or _is_empty(token):
        return "empty"
    if token.dep_ == "conj":
        return "joined verb" if token.pos_ in ("VERB", "AUX") else "joined"
    return _among(_ROLES, token.dep_) or "other"


def _is_empty(token: Token) -> bool:
    """Such is the "it" of "It rains", of "It takes an hour to walk" and of "It is said that"."""
    if token.lower_ != "it" or "subj" not in token.dep_:
        return False
    verb = token.head
    holders = [verb, *(child for child in verb.children if child.dep_ == "acomp")]
    clauses = {child.dep_ for each in holders for child in each.children if child.i > verb.i} & {
        "ccomp",
        "xcomp",
        "advcl",
    }
    has_complement = any(child.dep_ in ("acomp", "attr", "dobj", "prt") for child in verb.children)
    is_infinitive = any(each.tag_ == "TO" for child in verb.rights if child.dep_ == "advcl" for each in child.children)
    if token.dep_ == "nsubjpass":
        return "ccomp" in clauses
    is_delayed = "ccomp" in clauses or (has_complement and ("xcomp" in clauses or is_infinitive))
    return verb.lemma_ in ("rain", "snow") or (verb.lemma_ in _LINKING and is_delayed)


def lines(words: list[tuple[Token, Labels]]) -> Iterator[dict[str, object]]:
    """Yield the sentence, and where it opens with its subject, also the bullet point that is left without it."""
    text = words[0][0].doc.text
    yield {"text": text, "words": [{"start": token.idx, **labels} for token, labels in words]}
    rest = [(token, labels) for token, labels in words if labels["subject"] == "no"]
    if rest and rest[0][0].dep_ == "auxpass":
        del rest[0]
    if words[0][1]["subject"] == "yes" and rest and rest[0][0].dep_ == "ROOT" and rest[0][0].pos_ == "VERB":
        start = rest[0][0].idx
        bullet = text[start].upper() + text[start + 1 :].rstrip(".")
        yield {"text": bullet, "words": [{"start": token.idx - start, **labels} for token, labels in rest]}


def main() -> None:
    import spacy

    kinds, parser = senses(Path(sys.argv[1])), spacy.load("en_core_web_trf")
    for document in parser.pipe(filter(None, map(str.strip, sys.stdin)), batch_size=32):
        for line in lines(labelled(document, kinds)):
            print(json.dumps(line))


if __name__ == "__main__":
    main()
