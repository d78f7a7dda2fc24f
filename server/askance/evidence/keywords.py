"""The few words by which a claim is looked up elsewhere. The claim itself is never sent."""

import re
from dataclasses import dataclass

from askance.text import words

MAX_WORDS = 6
_MAX_LETTERS = 40
# An address, and the letters among the groups of an account's number.
_PRIVATE = re.compile(r"(?<!\S)\S+(?:@|://|\w\.[a-z]{2})\S*|(?<=\d )[A-Z]{2,4}(?= \d)")
_VAGUE = words.stems("about approximately many more most much nearly one only first last new known called named made")


@dataclass(frozen=True)
class Keywords:
    # What an encyclopaedia might call the things that the claim is about, its subject first.
    topics: list[str]
    # Queries from the narrowest to the widest, for engines that want every word.
    searches: list[str]


def of(claim: str) -> Keywords:
    """These are for a source on this machine."""
    return Keywords(_topics(claim), _searches(claim))


def outgoing(claim: str) -> Keywords:
    """Return all that may be sent of a claim to any online source. It has no digit and no e-mail or web address."""
    public = _PRIVATE.sub(" ", claim)
    pieces = re.split(r"(\w+)", public)
    bare = "".join("" if any(map(str.isnumeric, piece)) else piece for piece in pieces)
    # Without its number, "Apollo 11" would name another article.
    topics = [topic for topic in _topics(public) if not any(map(str.isnumeric, topic))]
    return Keywords(topics, _searches(bare))


def _topics(claim: str) -> list[str]:
    text = words.unglued(claim)
    subject = re.sub(r"^(?:an?|the) ", "", words.subject(text), flags=re.IGNORECASE)
    quoted = re.findall(r"[\"“]([A-Z][^\"“”]{2,60}?)[,.]?[\"”]", text)
    found = [subject if words.names(subject) or len(subject.split()) < 4 else "", *quoted, *words.sure_names(text)]
    plain = (" ".join(re.findall(r"\w+(?:[.'’&-]\w+)*", re.sub(r"['’]s\b.*", "", topic))) for topic in found)
    short = (topic for topic in plain if words.content_words(topic) and len(topic.split()) <= MAX_WORDS)
    return [topic for topic in dict.fromkeys(short) if len(topic) <= 2 * _MAX_LETTERS][:3]


def _searches(claim: str) -> list[str]:
    """Numbers are left out, since a wrong one would hide the page that corrects it. So are all operators."""
    text = words.unglued(claim)
    every = _plain(text)
    named = _plain(" ".join([*_topics(claim), *words.sure_names(text)]))
    first = _plain(next(iter(_topics(claim)), ""))
    others = sorted((word for word in every if word not in named), key=len, reverse=True)
    tries = ([*named[: MAX_WORDS - 2], *others][:MAX_WORDS], named[:MAX_WORDS], first or others[:2])
    return [" ".join(terms) for terms in dict.fromkeys(map(tuple, tries)) if terms]


def _plain(text: str) -> list[str]:
    found = (word.lower() for word in words.content_words(text) if word[0].isalpha() and 1 < len(word) <= _MAX_LETTERS)
    return [word for word in dict.fromkeys(found) if words.stem(word) not in _VAGUE or word.title() in text[1:]]
