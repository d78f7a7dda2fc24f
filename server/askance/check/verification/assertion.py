"""Whether a passage says a thing, or only says that somebody said it, fears it or plans it."""

import re
from collections.abc import Iterator, Sequence

from askance.check.verification.premise import Premise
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
    r"announc\w+",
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
_DOUBT = "if|whether|might"
_ASKING = _any_of(r"whether|ask\w*|question\w*|wonder\w*")
# Each way to mention a statement without asserting it, and the words with which a claim does the same.
_FRAMES = {
    "reported": (_any_of(_SPEECH), _REPORTS),
    "debunked": (_any_of(_DEBUNK), _any_of(_DEBUNK, r"not|never|no|\w+n['’]t")),
    "alleged": (
        _any_of(_CHARGE),
        _any_of(_CHARGE, r"(?:arrest|su(?:e|ed|ing)|lawsuit|trial|court|charge|investigat)\w*"),
    ),
    "planned": (_any_of(_PLAN), _any_of(_PLAN, r"will|would|going to|intend\w*|want\w*|plan\w*|originally")),
    "doubted": (_any_of(_DOUBT), _any_of(_DOUBT, r"may|could|can|when|ask\w*")),
}
# A frame matters if the passages outside it have less than this share of what the quote has of the claim.
_UNFRAMED = 0.5
# A heading, or a line that leads into a list, can disown all that follows it.
_DISOWNS = _any_of(
    r"myths?|hoax(?:es)?|misconceptions?|rumou?rs?|false (?:claims?|statements?)|are (?:all )?(?:false|untrue)"
)
# A title or headline such as "The Piltdown hoax" only names its subject, so it must promise a list of falsehoods.
_OF_FALSEHOODS = _any_of(
    r"myths|hoaxes|misconceptions|rumou?rs|false (?:claims|statements)|are (?:false|untrue|not true)"
)
_MAX_LEAD, _HEADLINE_WORDS, _REPORT_WORDS = 200, 3, 4
_LABELLED = re.compile(r"\W*(?:claim|fiction|allegation)s?(?: #?\d+)?\s*:", re.IGNORECASE)
_FACT = re.compile(
    r"\W*(?:(?:the )?(?:facts?(?! or| vs| and|[ -]check)|truth|reality)|in fact|in reality|actually)\b", re.IGNORECASE
)
_ACCORDING = re.compile(r"\b[Aa]ccording to ([^,.;]{1,80})")
# What a reader takes for a record rather than for one party's word.
_RECORDS = words.stems(
    "census data statistics figures study survey report records research analysis estimate estimates agency bureau "
    "office institute organization organisation department ministry centers university journal dictionary "
    "encyclopedia results"
)


def frames(quote: Premise) -> list[str]:
    """Name the frames that the quote rests on. A passage may use one only if the claim uses one like it."""
    found = {part: set(_frames(quote.claim, part)) for part in quote.excerpts}
    plain = [part for part in quote.excerpts if not found[part]]
    if plain and len(_said(quote.claim, plain)) > _UNFRAMED * len(_said(quote.claim, quote.excerpts)):
        return []
    return sorted({name for names in found.values() for name in names})


def is_denial(claim: str) -> bool:
    """A claim that calls something false is refuted only by a passage that says that very thing."""
    return bool(_FRAMES["debunked"][0].search(claim))


def unframed(premise: Premise) -> Premise | None:
    """Return the passages that assert what they say, if there are any."""
    plain = [part for part in premise.excerpts if not any(_frames(premise.claim, part))]
    return premise.of(*plain) if plain else None


def _said(claim: str, excerpts: Sequence[Excerpt]) -> set[str]:
    return words.stems(claim) & words.stems(" ".join(part.text for part in excerpts))


def _frames(claim: str, excerpt: Excerpt) -> Iterator[str]:
    text = excerpt.text
    for name, (frame, alike) in _FRAMES.items():
        if (
            (found := frame.search(text))
            and not alike.search(claim)
            and not (name == "reported" and _precedes(claim, found))
        ):
            yield name
    if text.rstrip("\"'”’)").endswith("?") and not _ASKING.search(claim):
        yield "question"
    if not _REPORTS.search(claim) and (_LABELLED.match(text) or _is_hearsay(text)):
        yield "reported"
    above = governing(claim, excerpt)
    if any(_DISOWNS.search(line) or _LABELLED.fullmatch(line) for line in above):
        yield "debunked"
    for lead in (line for line in above if line.endswith(" that:")):
        yield from (
            name
            for name, (frame, alike) in _FRAMES.items()
            if frame.search(lead.replace(":", "")) and not alike.search(claim)
        )


def _precedes(claim: str, speech: re.Match[str]) -> bool:
    """Say whether all that the passage has of the claim stands before "said", while what was said follows that."""
    before, after = speech.string[: speech.start()], speech.string[speech.end() :]
    is_tag = len(after.split()) < _REPORT_WORDS or after.startswith(",") or before.rstrip().endswith(",")
    clause = before.rpartition(", ")[2]
    is_trailing = ", " in before and not clause.startswith(("but ", "and ", "while "))
    is_quoted = bool({*before} & {*'“”"'})
    return not (is_tag or is_trailing or is_quoted) and words.stems(claim) & words.stems(after) <= words.stems(before)


def governing(claim: str, excerpt: Excerpt) -> list[str]:
    """Return the headings and lead-ins that could disown the passage. A later "Facts" ends their reach."""
    if _FACT.match(excerpt.text) or _DISOWNS.search(claim):
        return []
    title, lines = excerpt.origin.title or "", (excerpt.core.above or excerpt.core.section or "").splitlines()
    if not title and lines and len(lines[0].split()) > _HEADLINE_WORDS and not lines[0].endswith(":"):
        title = lines.pop(0)
    lines[:0] = [title] * bool(_OF_FALSEHOODS.search(title))
    lines += [excerpt.lead[-_MAX_LEAD:]] if excerpt.lead and excerpt.lead.endswith(":") else []
    ended = max((at for at, line in enumerate(lines, 1) if _FACT.match(line) and not _DISOWNS.search(line)), default=0)
    return lines[ended:]


def _is_hearsay(text: str) -> bool:
    return any(not words.stems(whose) & _RECORDS for whose in _ACCORDING.findall(text))
