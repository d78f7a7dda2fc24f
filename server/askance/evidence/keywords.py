"""The few words by which a claim is looked up elsewhere. The claim itself is never sent."""

import re

from askance.text import words

MAX_WORDS = 6
_MAX_LETTERS = 40
_VAGUE = words.stems("about approximately many more most much nearly one only first last new known called named made")


def topics(claim: str) -> list[str]:
    """Return what an encyclopaedia might call the things that the claim is about, its subject first."""
    text = words.unglued(claim)
    subject = re.sub(r"^(?:an?|the) ", "", words.subject(text), flags=re.IGNORECASE)
    quoted = re.findall(r"[\"“]([A-Z][^\"“”]{2,60}?)[,.]?[\"”]", text)
    found = [subject if words.names(subject) or len(subject.split()) < 4 else "", *quoted, *words.sure_names(text)]
    plain = (" ".join(re.findall(r"\w+(?:[.'’&-]\w+)*", re.sub(r"['’]s\b.*", "", topic))) for topic in found)
    short = (topic for topic in plain if words.content_words(topic) and len(topic.split()) <= MAX_WORDS)
    return [topic for topic in dict.fromkeys(short) if len(topic) <= 2 * _MAX_LETTERS][:3]


def searches(claim: str) -> list[str]:
    """List queries from the narrowest to the widest, for engines that want every word.

    Numbers are left out, since a wrong one would hide the page that corrects it. So are all operators.
    """
    text = words.unglued(claim)
    every = _plain(text)
    named = _plain(" ".join([*topics(claim), *words.sure_names(text)]))
    first = _plain(next(iter(topics(claim)), ""))
    others = sorted((word for word in every if word not in named), key=len, reverse=True)
    tries = ([*named[: MAX_WORDS - 2], *others][:MAX_WORDS], named[:MAX_WORDS], first or others[:2])
    return [" ".join(terms) for terms in dict.fromkeys(map(tuple, tries)) if terms]


def _plain(text: str) -> list[str]:
    found = (word.lower() for word in words.content_words(text) if word[0].isalpha() and 1 < len(word) <= _MAX_LETTERS)
    return [word for word in dict.fromkeys(found) if words.stem(word) not in _VAGUE or word.title() in text[1:]]
