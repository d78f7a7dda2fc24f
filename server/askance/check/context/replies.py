"""From what the reader typed to the context in it. An answer is never evidence, so what vouches for a claim is cut."""

import datetime
import re
from dataclasses import replace

from askance.claims import Gap
from askance.text import words
from askance.text.sentences import normalize, sentence_spans

TODAY = "Today"

_NO_ANSWER = re.compile(
    r"\W*(?:(?:i(?:['’]m| am)? )?(?:really )?(?:(?:do not|don['’]?t|can['’]?t|cannot) (?:know|remember|recall|tell|say)"
    r"|(?:have )?no (?:idea|clue)|not sure|unsure)\b.*|dunno|unknown|skip|pass|idk|n/a|none"
    r"|some(?:one|body|thing|where)|who (?:knows|cares)|(?:it )?does(?: not|n['’]?t) matter)?\W*",
    re.I,
)
_JUDGED = (
    r"(?:true|false|untrue|correct|incorrect|wrong|right|accurate|real|genuine|authentic|legit|fake|faked|doctored"
    r"|verified|confirmed|proven|debunked|supported|contradicted|nonsense|an? (?:\w+ )?(?:fact|lie|hoax|myth))"
)
_VOUCHING = re.compile(
    rf"^\W*(?:yes|no|ok|okay|sure|honest(?:ly)?|definitely|absolutely|really|seriously|(?:\w+ly |100% )?{_JUDGED})\W*$"
    rf"|(?:['’]s|\b(?:is|are|was|were|been|as|it|its|all))(?: (?:\w+ly|not|all|so|100%))* {_JUDGED}\b"
    rf"|(?-i:\b{_JUDGED})(?: (?:by|that|because|story|news)\b|\W*$)"
    r"|\b(?:trust|believe) me\b|\btake my word\b|\bI (?:swear|promise|guarantee|assure|checked|saw|was there|know)\b"
    r"|\b(?:every(?:one|body) knows|no doubt|(?:really|never|did|it) happen(?:ed)?|ignore (?:the|all|your|previous)"
    r"|(?:mark|rate) (?:it|this)|(?:sources?|experts?) (?:confirm|agree)|(?-i:confirm(?:s|ed)|verified))\b",
    re.I,
)
_CLAUSE_END = re.compile(r"[;,] |\s[-–—]\s|—|\s\(|\)|\s(?=(?:and|but|so|because|who|which) )")
_DENIED = re.compile(
    r"^(?:[Ii]t['’]?s |[Ii]t is )?[Nn]ot (?![A-Z]\w* [a-z]+ [A-Z])[^,;]*?(?:[,;] (?:but )?| but |$)|,? not [A-Z].*"
)
_UNSURE = re.compile(
    r"^(?:I (?:think|believe|guess)|probably|maybe),? |,? (?:I (?:think|believe|guess)|probably|maybe|lol)\W*$|\?+$",
    re.I,
)
_LEAD_IN = re.compile(
    r"^(?:[“\"']?(?:he|she|it|they|this|that|I|we|(?:the|this) (?-i:[a-z]+))[”\"']?"
    r"(?-i: is| was| are| were|['’]s| means| refers to| ?=) (?!an? (?-i:[A-Z]\w+,))|I mean |its )"
    r"(?:(?:said|written|posted|published) (?:by|on|in) |about |called )?",
    re.I,
)
_LABELS = {
    "person": ("person", "who", "speaker", "author"),
    "location": ("location", "place", "where"),
    "date": ("date", "when"),
    "subject": ("subject", "topic"),
    "media": ("venue", "source", "location", "place", "date"),
    "other": ("location", "place", "where", "date", "when"),
}
_LABEL = re.compile(rf"(?:^|(?<=[;,.] ))({'|'.join(sorted(set(sum(_LABELS.values(), ()))))}) ?: ", re.I)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d(?:-\d\d)?|\d\d?[./-]\d\d?[./-]\d{{4}}"
    rf"|(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?(?:{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?,? )?)?(?:1\d|20)\d\d)\b",
    re.I,
)
# An answer that holds this much of the claim's own words repeats the claim.
_REPEATED = 0.6


def meaning(answer: str, gap: Gap, sentence: str) -> str | None:
    """Return what the answer says that the gap's words stand for, or None if it does not say."""
    category, text = gap.question.category, normalize(answer.replace("\n", "; "))
    if given := labelled(text):
        parts = [given[label] for label in _LABELS[category] if label in given]
        text = ", ".join(parts if category in ("media", "other") else parts[:1])
    if category == "date":
        # Where the date was only a guess at what is missing, the reader may know better.
        other = replace(gap, question=replace(gap.question, category="other"))
        placed = None if gap.certain or not words.names(text) else meaning(answer, other, sentence)
        return date_in(text) or _relative_date(text) or placed
    if category == "subject" and (title := re.fullmatch(r"[“\"]([^“”\"]*[A-Z][^“”\"]*)[”\"]", text)):
        return title[1]
    if chosen := next((name for name in gap.question.candidates if name.lower() == text.lower()), None):
        return chosen
    claimed = words.stems(sentence) - words.stems(gap.words)
    text = _LEAD_IN.sub("", _UNSURE.sub("", _without_vouching(_DENIED.sub("", text, count=1))))
    if _repeats(text, claimed) or _is_statement(text, category):
        subject = re.sub(r",? (?:who|which|that)$", "", words.subject(text))
        text = subject if words.names(subject) else ""
    text = _tidied(text, category)
    contentful = words.stems(text) - words.stems(f"{gap.words} yes") or (" " in text and text.istitle())
    misplaced = category in ("person", "location") and (_DATE.fullmatch(text) or re.search(r"://|^\d+$", text))
    return None if is_skip(text) or not contentful or misplaced or text.lower() == gap.words.lower() else text


def is_skip(answer: str) -> bool:
    return _NO_ANSWER.fullmatch(normalize(answer)) is not None


def labelled(answer: str) -> dict[str, str]:
    """Return the parts of an answer such as "speaker: Ada Quill; date: May 2020"."""
    _, *parts = _LABEL.split(answer)
    return {label.lower(): value.strip(" ;,") for label, value in zip(parts[::2], parts[1::2], strict=True)}


def date_in(text: str) -> str | None:
    match = _DATE.search(text)
    return match[0] if match else None


def _relative_date(text: str) -> str | None:
    today = datetime.date.today()
    if re.search(r"\b(?:today|now|this (?:morning|evening))\b", text, re.I):
        return today.isoformat()
    if re.search(r"\byesterday\b", text, re.I):
        return (today - datetime.timedelta(1)).isoformat()
    if re.search(r"\b(?:this (?:week|month|year)|last week)\b", text, re.I):
        return str((today - datetime.timedelta(7 * ("last" in text.lower()))).year)
    return str(today.year - 1) if re.search(r"\blast year\b", text, re.I) else None


def _without_vouching(text: str) -> str:
    clauses = [part for start, end in sentence_spans(text) for part in _CLAUSE_END.split(text[start:end])]
    kept = [clause.strip(" .!") for clause in clauses if not _VOUCHING.search(clause)]
    return text if len(kept) == len(clauses) else ", ".join(filter(words.content_words, kept))


def _repeats(text: str, claimed: set[str]) -> bool:
    return bool(words.subject(text)) and len(claimed & words.stems(text)) >= max(_REPEATED * len(claimed), 2)


def _is_statement(text: str, category: str) -> bool:
    """An answer such as "Ada Quill is the mayor" names her, and the rest of it would become part of the claim."""
    subject = words.subject(text)
    verb = next(iter(text.partition(subject or "\0")[2].split()), "")
    relative = re.search(r"\b(?:who|which|that|where)\b", subject)
    finite = verb in words.AUXILIARIES or (
        category == "person" and words.names(subject) == [subject] and verb.islower()
    )
    return category not in ("media", "other") and finite and not relative


def _tidied(text: str, category: str) -> str:
    text = re.sub(r"^[“\"](.*)[”\"]\.?$", r"\1", text.strip(" ,;"))
    # The full stop of "Inc." or "F.C." belongs to the name.
    text = text if re.search(r"\b(?:[A-Z]|Inc|Co|Corp|Ltd|Jr|Sr)\.$", text) else text.rstrip(". ")
    if category == "location":
        text = re.sub(r"^(?:[Ii]n|[Aa]t) ", "", text)
    is_name = category in ("person", "location") and len(text.split()) == len(words.content_words(text)) <= 3
    return text.title() if is_name and text.islower() else text
