"""Named reasons not to believe the verifier, which reads "about something else" as a contradiction."""

import re
from datetime import date

from askance.check.verification import assertion, introductions, subjects
from askance.check.verification.premise import Premise
from askance.documents.document import Origin
from askance.evidence.excerpts import Excerpt, said
from askance.text import figures, order, words
from askance.text.dates import Period, latest_year, with_year
from askance.text.quantities import Quantity, has_year

# What can happen more than once, or be done to many things, so that one case does not rule out another.
_REPEATABLE = re.compile(
    r"\b(?:elected|married|visited|studied|met|toured|appeared|hosted|played|worked|lived|served|arrested"
    r"|sells|makes|speaks|teaches|grows|exports|offers|owns|borders|plays)\b"
)
_EXCLUSIVE = re.compile(r"\b(?:not|never|no|only|first|last|once|twice|times)\b|n['’]t\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have)\b")
_POST = re.compile(
    r"\b(?:mayor|president|minister|chancellor|governor|senator|secretary|king|queen|pope|ceo|chief|chair\w*|head"
    r"|leader|manager|coach|captain|owner|champion)\b",
    re.IGNORECASE,
)
# These guard against a change of topic, and are waived for a plain clash.
OF_TOPIC = ("subject_absent", "unnamed", "related_subject", "another_subject", "another_occasion")
_FRESH_YEARS = 2
_BESIDE_A_DATE = 2
_DATING = words.CALENDAR | {"today", "yesterday", "tonight"}
# A birth or a death, and the words in which a passage can speak of it. Years in brackets give both.
_LIFE_EVENTS = (
    (r"\bborn (?:in|on|at)\b", r"\b(?:\w*born|birth\w*|natives?|n[ée]e)\b|\([^()]*\d{3}"),
    (
        r"\b(?:died|passed away) (?:in|on|at)\b",
        r"\b(?:die[sd]?|dying|dea(?:th|d)|passed|killed|murder\w*|assassinat\w+|executed|drowned|succumbed|suicide"
        r"|perished|fatal\w*|alive|lives|surviv\w+)\b|\([^()]*\d{3}",
    ),
)
_PLACE = re.compile(r"\d (?:[a-z]+ ){1,2}in (?:the )?([A-Z]\w+)")
_CALLING = re.compile(
    r"\b(?:is|was) an? (?:[\w-]+ ){0,2}?(\w{3,}(?:er|or|ist|ian|ect|ant|eur|ress)|poet|judge|nurse)\b"
)
_TRYING = re.compile(r"\b(?:tried|attempted|sought|planned|offered|agreed|wanted|hoped|proposed) to\b")
_CERTAIN = re.compile(r"\b(?:will|must|shall|ha(?:s|ve) to|(?:required|obliged) to)\b(?! not)")
_POSSIBLE = re.compile(r"\b(?:may|might|could|can)\b(?! not| only|['’]t)")
_UNWILLING = re.compile(r"\b(?:refus|declin|reject|oppos|den[iy]|against|without)")


def against_support(quote: Premise) -> list[str]:
    """Name the guards that object to a green mark on this quote."""
    claim, read = quote.claim, quote.written
    names = quote.of_claim.subject_names
    return _against_either(quote) + _fired(
        subject_unnamed=not all(words.stems(name) & words.stems(read) for name in names),
        unbacked_figure=bool(figures.unbacked(claim, read)),
        only_possible=_only_possible(claim, quote.bare),
        stray_date=_rests_on_a_stray_date(quote),
        reversed_order=order.is_reversed(claim, list(map(said, quote.passages))),
        outdated=bool(_POST.search(claim)) and _is_outdated(claim, quote.excerpts[0].origin),
    )


def against_the_rest(quote: Premise) -> list[str]:
    """Name the guards that object to showing the claim as partly supported by this quote."""
    return _against_either(quote) + _fired(
        related_subject=subjects.is_akin(quote.of_claim, quote.of_first),
        outdated=_is_outdated(quote.claim, quote.excerpts[0].origin),
        another_row=_another_row(quote),
    )


def against_contradiction(quote: Premise) -> list[str]:
    """Name the guards that object to a red mark on this quote."""
    claim, read, text, first = quote.claim, quote.written, quote.bare, quote.excerpts[0]
    return _against_either(quote) + _fired(
        subject_absent=subjects.is_absent(quote.of_claim, read),
        related_subject=subjects.is_akin(quote.of_claim, quote.of_first),
        another_subject=subjects.is_another(quote.of_claim, quote.of_first),
        another_occasion=_another_occasion(claim, text),
        outdated=_is_outdated(claim, first.origin),
        denied=assertion.is_denial(claim) and bool(figures.unmatched(claim, read) or _lacks_a_name(quote)),
        another_event=_another_event(claim, read),
        another_occupation=_another_calling(claim, text),
        only_tried=_only_tried(claim, text),
        only_a_part=_only_a_part(claim, read),
        figure_may_agree=_agree_in_all_but_spelling(claim, read) or _has_its_figures_too(quote),
        figures_add_up=figures.adds_up(claim, read),
        stray_date=all(_is_only_a_date(claim, part) for part in quote.excerpts),
        another_row=_another_row(quote),
    )


def _against_either(quote: Premise) -> list[str]:
    read = quote.written
    return assertion.frames(quote) + _fired(
        unnamed=subjects.is_unnamed(quote.of_claim, read),
        namesake=subjects.is_namesake(quote.of_claim, read),
        narrower_subject=not quote.of_claim.subject_names and subjects.is_narrower(quote.of_claim, quote.of_first),
        another_referent=introductions.is_of_another(quote),
    )


def _lacks_a_name(quote: Premise) -> bool:
    return any(not words.stems(name.text) & words.stems(quote.written) for name in quote.of_claim.names)


def _fired(**guards: bool) -> list[str]:
    return [name for name, fires in guards.items() if fires]


def _is_only_a_date(claim: str, part: Excerpt) -> bool:
    """A line such as "Updated 19 Aug 2019" dates the page, and says nothing of what happened when."""
    dates = [each.words for each in figures.figures(part.text) if isinstance(each, Period)]
    others = words.stems(part.text) - words.stems(" ".join([*dates, *words.CALENDAR]))
    is_bare = sum(stem.isalpha() for stem in others) <= _BESIDE_A_DATE and not others & words.stems(claim)
    return bool(dates) and not part.core.reading and is_bare


def _rests_on_a_stray_date(quote: Premise) -> bool:
    """A dateline may give the year of "Tuesday" or "May 7". It dates nothing else."""
    others = [part for part in quote.excerpts if not _is_only_a_date(quote.claim, part)]
    if len(others) in (0, len(quote.excerpts)):
        return not others
    rest = quote.of(*others).written
    is_dated = any(word.lower() in _DATING for word in words.WORD.findall(rest))
    return not is_dated and any(isinstance(each, Period) for each in figures.unbacked(quote.claim, rest))


def _another_row(quote: Premise) -> bool:
    """A row gives its figures for the things that it names, and for no others."""
    if not any(part.core.reading for part in quote.excerpts) or not figures.figures(quote.claim):
        return False
    return any(not words.stems(name) & words.stems(quote.written) for name in quote.of_claim.named)


def _another_occasion(claim: str, text: str) -> bool:
    """Say whether both could hold, at different times. What was so in 2019 need not be so today."""
    if _PRESENT.search(claim) and not _PRESENT.search(text) and has_year(text) and not has_year(claim):
        return True
    repeated = set(_REPEATABLE.findall(claim)) & set(_REPEATABLE.findall(text))
    return bool(repeated) and not _EXCLUSIVE.search(f"{claim} {text}")


def _is_outdated(claim: str, origin: Origin) -> bool:
    """Who holds a post, a count and a price all change, and an old document cannot say what they are now."""
    year = latest_year(with_year(origin.date or "") or origin.title or "")
    if not year or date.today().year - year <= _FRESH_YEARS or has_year(claim):
        return False
    past = any(word in ("was", "were", "had", "did") or words.is_past_verb(word) for word in claim.split())
    counts = any(isinstance(each, Quantity) and each.is_changeable for each in figures.figures(claim))
    return not past and (counts or bool(_POST.search(claim)))


def _another_event(claim: str, read: str) -> bool:
    """Where someone moved or worked says nothing of where they were born or died."""
    return any(re.search(ours, claim) and not re.search(theirs, read, re.IGNORECASE) for ours, theirs in _LIFE_EVENTS)


def _another_calling(claim: str, text: str) -> bool:
    """A surveyor can be a banker too."""
    ours = _CALLING.search(claim)
    if not ours or not _CALLING.search(text) or _EXCLUSIVE.search(f"{claim} {text}"):
        return False
    says_no_more = not words.content_words(claim[ours.end() :]) and not words.names(ours[0])
    return says_no_more and not words.stems(ours[1]) & words.stems(text)


def _only_tried(claim: str, text: str) -> bool:
    """Whoever did a thing also set out to, so a passage that differs in no name or figure does not deny it."""
    if not _TRYING.search(claim) or _TRYING.search(text) or _UNWILLING.search(text):
        return False
    same = all(words.stems(name) <= words.stems(text) for name in words.names(claim))
    return same and not figures.unmatched(claim, text) and not _EXCLUSIVE.search(f"{claim} {text}")


def _only_possible(claim: str, text: str) -> bool:
    """What may happen need not, though the verifier often reads it so."""
    return bool(_CERTAIN.search(claim) and _POSSIBLE.search(text)) and not (
        _POSSIBLE.search(claim) or _CERTAIN.search(text)
    )


def _only_a_part(claim: str, read: str) -> bool:
    """A count "in Canada" does not contradict a larger whole."""
    places = {words.stem(place) for place in _PLACE.findall(read) if place.lower() not in words.CALENDAR}
    return bool(places - words.stems(claim)) and any(
        isinstance(ours, Quantity) and isinstance(theirs, Quantity) and not ours.dimension and ours.value > theirs.value
        for ours in figures.unmatched(claim, read)
        for theirs in figures.rivals(ours, read)
    )


def _has_its_figures_too(quote: Premise) -> bool:
    """Where one of several passages has the claim's figures, another's of that kind may be of something else."""
    ours = figures.figures(quote.claim)
    is_backed = bool(ours) and not figures.unbacked(quote.claim, quote.bare)
    alike = (fact for each in ours for fact in figures.rivals(each, quote.bare))
    return len(quote.excerpts) > 1 and is_backed and bool(figures.at_odds(alike, quote.claim))


def _agree_in_all_but_spelling(claim: str, read: str) -> bool:
    """The model cannot be trusted to see that 23,000 may be a rounded 22,871, or to read 10³."""
    if re.search(r"\d[⁰¹²³⁴-⁹]", f"{claim} {read}"):
        return True
    rough = any(isinstance(ours, Quantity) for ours in figures.unbacked(claim, read))
    return rough and not figures.unmatched(claim, read)
