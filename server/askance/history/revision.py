"""Carrying a draft's results over to its next version, so that only what changed is checked again."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from askance.claims import LINES, Claim, Request
from askance.documents import sentences
from askance.evidence.citing import Citing
from askance.history.check import Check


def carried(old: Check, new: Check) -> Check:
    """Return `new`, whose claims are all pending, with the results and the rulings of its unchanged sentences."""
    before = sentences.read(old.request)
    was, now = _identities(old.request, before), _identities(new.request, new.claims)
    places = defaultdict[Hashable, deque[int]](deque)
    for at, identity in enumerate(was):
        places[identity].append(at)
    # By a sentence's old number, its new one.
    numbers = {places[identity].popleft() + 1: at + 1 for at, identity in enumerate(now) if places[identity]}
    found, results = defaultdict[int, list[Claim]](list), dict[int, list[Claim]]()
    for claim in old.claims:
        found[claim.sentence].append(claim)
    for number, to in numbers.items() if old.inputs and old.inputs == new.inputs else ():
        # "He" is whoever the sentences before it now say.
        is_moved = any(claim.gaps for claim in found[number]) and _lead(was, number) != _lead(now, to)
        is_moved |= old.request.date != new.request.date and any(
            gap.id == "date" for claim in found[number] for gap in claim.gaps
        )
        if found[number] and not is_moved and all(map(_is_settled, found[number])):
            shift = new.claims[to - 1].start - before[number - 1].start
            results[to] = [_moved(claim, shift, numbers) for claim in found[number]]
    return replace(
        new,
        claims=tuple(claim for pending in new.claims for claim in results.get(pending.sentence, [pending])),
        rulings={key: ruling for old_key, ruling in old.rulings.items() if (key := _renumbered(old_key, ".", numbers))},
    )


def _identities(request: Request, read: Sequence[Claim]) -> list[Hashable]:
    """Return all that each sentence's result rests on, other than the sentences before it."""
    citing, found = Citing(request), list[Hashable]()
    for claim in read:
        block = sentences.block_at(request, claim.start)
        setting = block and (block.kind, block.headings, block.parents, block.cells)
        cited = tuple((link.url, link.note) for link in citing.own(claim))
        found.append((request.text[claim.start : claim.end], setting, cited))
    return found


def _lead(identities: Sequence[Hashable], number: int) -> Sequence[Hashable]:
    return identities[max(number - 1 - LINES, 0) : number - 1]


def _is_settled(claim: Claim) -> bool:
    return claim.verdict not in (None, "failed") and all(source.status == "searched" for source in claim.sources)


def _moved(claim: Claim, shift: int, numbers: Mapping[int, int]) -> Claim:
    return replace(
        claim,
        key=_renumbered(claim.key, ".", numbers),
        sentence=numbers[claim.sentence],
        start=claim.start + shift,
        end=claim.end + shift,
        spans=tuple(replace(each, start=each.start + shift, end=each.end + shift) for each in claim.spans),
        probes=tuple(
            replace(each, start=each.start + shift, end=each.end + shift)
            if each.start is not None and each.end
            else each
            for each in claim.probes
        ),
        gaps=tuple(
            replace(gap, id=_renumbered(gap.id, ":", numbers) or f"0:{gap.id}") if gap.id[0].isdigit() else gap
            for gap in claim.gaps
        ),
    )


def _renumbered(name: str, joint: str, numbers: Mapping[int, int]) -> str:
    """A claim's key and a gap's id open with their sentence's number. The result is empty if that sentence is gone."""
    number, joint, rest = name.partition(joint)
    return f"{numbers[int(number)]}{joint}{rest}" if number.isdecimal() and int(number) in numbers else ""
