"""Finding where words of a claim stand in the checked text, which may word it otherwise."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from askance.claims import Claim, Span
from askance.text import words


def placed(spans: Sequence[Span], wording: str, claim: Claim, text: str) -> tuple[Span, ...]:
    """Move spans from the claim's `wording` to the checked `text`. Words that were only added to it have no place."""
    ours, theirs = list(words.WORD.finditer(wording)), list(words.WORD.finditer(text, claim.start, claim.end))
    matcher = SequenceMatcher(
        None, [each[0].lower() for each in ours], [each[0].lower() for each in theirs], autojunk=False
    )
    places: dict[int, tuple[int, int]] = {}
    for kind, start, end, first, last in matcher.get_opcodes():
        if kind == "equal":
            places |= {start + step: theirs[first + step].span() for step in range(end - start)}
        elif kind == "replace":
            places |= dict.fromkeys(range(start, end), (theirs[first].start(), theirs[last - 1].end()))
    moved: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        inside = [at for at in places if ours[at].start() < span.end and span.start < ours[at].end()]
        if not words.WORD.search(wording, span.start, span.end):
            # An ellipsis is marked with the word on either side.
            after = sum(word.end() <= span.start for word in ours)
            inside = [at for at in (after - 1, after) if at in places]
        if not inside:
            continue
        start, end = places[inside[0]][0], places[inside[-1]][1]
        # A currency's sign or a percent sign belongs to its figure.
        lead, tail = wording[span.start : ours[inside[0]].start()], wording[ours[inside[-1]].end() : span.end]
        has_lead, has_tail = text.endswith(lead, 0, start), text.startswith(tail, end)
        start, end = start - len(lead) * has_lead, end + len(tail) * has_tail
        # In a table's cell the sign may have come from the header.
        correction = span.correction and span.correction.removeprefix(lead * (not has_lead))
        correction = correction and correction.removesuffix(tail * (not has_tail))
        if not moved or moved[-1].end <= start:
            moved.append(replace(span, start=start, end=end, words=text[start:end], correction=correction))
    return tuple(moved)
