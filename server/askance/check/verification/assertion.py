"""Whether a passage says a thing, or only says that somebody said it, fears it or plans it."""

import re

from askance.evidence.excerpts import Excerpt
from askance.text import words


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE)


_SPEECH = (
    r"said|says?|saying|told|claim(?:s|ed|ing)|insist(?:s|ed)|argue[sd]|believe[sd]?|speculat\w+|supposedly|reportedly"
    r"|assert(?:s|ed)|tweeted|(?:the|a|his|her|their) (?:claim|belief|idea|notion|theory) that"
    r"|(?:maintain(?:s|ed)|contend(?:s|ed)|wrote|posted|stated|declared|thinks?|thought|fear(?:s|ed)?|warn(?:s|ed)"
    r"|testified|boasted|announced) that"
)
_REPORTS = _any_of(
    _SPEECH,
    r"according to|describ\w+|call(?:s|ed)|consider\w+|stat(?:ed|es)|felt|thought|opinion|prais\w+|critic\w*|wrote",
)
_DEBUNK = (
    r"rumou?r\w*|myths?|hoax(?:es)?|false(?:ly)?|untrue|not true|misconceptions?|purported\w*|debunk\w+|legend has it"
    r"|wrongly|mistakenly|conspiracy"
)
_CHARGE = (
    r"alleg\w+|accus\w+|suspect\w*|charged with|indicted|(?:arrested|detained|sued) (?:for|on|over|after)|on trial"
    r"|tried for|investigat\w+ (?:for|over)|under investigation|cleared of|acquitted"
)
_PLAN = (
    r"(?:was|were|is|are|been) (?:\w+ly )?(?:due|set|meant|supposed) to|(?:expected|scheduled|forecast|projected"
    r"|plan(?:s|ned)?|hope[sd]?|aim(?:s|ed)?|promise[sd]?|propose[sd]?) (?:to|for)"
)
_DOUBT = r"if|whether|might|\w+(?=\?\W*$)"
# Each way to mention a statement without asserting it, and the words with which a claim does the same.
_FRAMES = (
    (_any_of(_SPEECH), _REPORTS),
    (_any_of(_DEBUNK), _any_of(_DEBUNK, r"not|never|no|\w+n['’]t")),
    (_any_of(_CHARGE), _any_of(_CHARGE, r"(?:arrest|su(?:e|ed|ing)|lawsuit|trial|court|charge|investigat)\w*")),
    (_any_of(_PLAN), _any_of(_PLAN, r"will|would|going to|intend\w*|want\w*|plan\w*|originally")),
    (
        _any_of(r"in (?:the|his|her|a) (?:novel|dream|joke|satire|parody|fantasy)|satirical\w*|jok(?:ed|ingly)"),
        _any_of(r"novel|book|story|plot|character|dream\w*|jok\w+|satir\w+|parod\w+|fantasy"),
    ),
    (_any_of(_DOUBT), _any_of(_DOUBT, "may|could|can|when")),
)
# A heading, or a line that leads into a list, can disown all that follows it.
_DISOWNS = _any_of(
    r"myths?|hoax(?:es)?|misconceptions?|rumou?rs?|false (?:claims?|statements?)|are (?:all )?(?:false|untrue)"
)
_LABELLED = re.compile(r"\W*(?:claim|fiction|allegation)s?(?: #?\d+)?\s*:", re.IGNORECASE)
_FACT = re.compile(r"\W*(?:fact|truth|reality|in fact|in reality|actually)\b", re.IGNORECASE)
_ACCORDING = re.compile(r"\b[Aa]ccording to ([^,.;]{1,80})")
# What a reader takes for a record rather than for one party's word.
_RECORDS = words.stems(
    "census data statistics figures study survey report records research analysis estimate estimates agency bureau "
    "office institute organization organisation department ministry centers university journal dictionary "
    "encyclopedia results"
)


def asserts(claim: str, excerpt: Excerpt) -> bool:
    """A passage may use a frame only if the claim uses one like it."""
    text = excerpt.text
    if not all(alike.search(claim) for frame, alike in _FRAMES if frame.search(text)):
        return False
    if not _REPORTS.search(claim) and (_LABELLED.match(text) or _is_hearsay(text)):
        return False
    return bool(_FACT.match(text) or _DISOWNS.search(claim)) or not _is_disowned(excerpt)


def _is_disowned(excerpt: Excerpt) -> bool:
    lead = excerpt.lead if excerpt.lead and excerpt.lead.endswith(":") else ""
    return bool(_DISOWNS.search(f"{excerpt.core.section or ''} {lead}") or _LABELLED.fullmatch(lead))


def _is_hearsay(text: str) -> bool:
    return any(not words.stems(whose) & _RECORDS for whose in _ACCORDING.findall(text))
