"""What a recheck found that the check before it did not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askance.claims import Claim, Evidence
from askance.events import is_unreached
from askance.history.check import Check
from askance.presentation.marks import headline, mark

# A rating that moved by less is the same rating.
_NOTABLE = 0.05


@dataclass(frozen=True)
class Change:
    key: str
    text: str
    # Verdicts; None where the claim is in only one of the two checks.
    was: str | None
    now: str | None
    # Sentences for the reader.
    notes: tuple[str, ...]


def between(old: Check, new: Check) -> list[Change]:
    """Return only the claims that changed.

    They are paired by their words, since a sentence may be split in another way. One that either check did not
    reach has not changed.
    """
    unreached = {claim.sentence for claim in (*old.claims, *new.claims) if is_unreached(claim)}
    unpaired, changes = [claim for claim in old.claims if claim.sentence not in unreached], []
    for claim in (claim for claim in new.claims if claim.sentence not in unreached):
        before = next((each for each in unpaired if (each.sentence, each.text) == (claim.sentence, claim.text)), None)
        before = before or next((each for each in unpaired if each.key == claim.key and not claim.part), None)
        if before:
            unpaired.remove(before)
        notes = tuple(_differences(before, claim)) if before else (f"A new claim: {headline(claim)}.",)
        if notes:
            changes.append(Change(claim.key, claim.text, before.verdict if before else None, claim.verdict, notes))
    gone = (
        Change(each.key, each.text, each.verdict, None, (f"No longer a claim; was: {headline(each)}.",))
        for each in unpaired
    )
    return [*changes, *gone]


def remarks(old: Check, new: Check) -> list[str]:
    """Say what was not compared, and how the models and settings of the two differ.

    A check from before settings were kept has none to compare.
    """
    before, after = {**old.models, **old.settings}, {**new.models, **new.settings}
    unfinished = [
        f"{name}: {check.stopped} The rest were not compared."
        for name, check in (("The earlier check", old), ("This check", new))
        if check.stopped
    ]
    return unfinished + [
        f"{name}: was {shown(was)}, now {shown(after[name])}."
        for name, was in before.items()
        if after.get(name, was) != was
    ]


def shown(setting: str | bool | tuple[str, ...]) -> str:
    if isinstance(setting, tuple):
        return ", ".join(setting) or "none"
    return "on" if setting is True else setting or "off"


def _differences(old: Claim, new: Claim) -> Iterator[str]:
    if old.text != new.text:
        yield f"Was worded: {old.text}"
    # A lean that a stop left unasked has not changed.
    is_unrated = old.basis == "model" and new.verdict == "unverified" and new.basis is None and not new.spans
    if headline(old) != headline(new) and not is_unrated:
        yield f"Was: {headline(old)}. Now: {headline(new)}."
    elif (
        old.p_true is not None
        and new.p_true is not None
        and mark(new) != "unknown"
        and abs(old.p_true - new.p_true) >= _NOTABLE
    ):
        yield f"Was {old.p_true:.0%} likely to be true, now {new.p_true:.0%}."
    for label, ours, theirs in (("New quote", new, old), ("No longer quoted", old, new)):
        for item in _lacking(ours.evidence, theirs.evidence):
            yield f"{label}: “{item.quote}” ({item.title}, {item.stance})"


def _lacking(ours: Sequence[Evidence], theirs: Sequence[Evidence]) -> list[Evidence]:
    known = {(item.quote, item.title) for item in theirs}
    telling = (item for item in ours if item.stance != "related" or (item.source == "published" and not item.doubtful))
    return [item for item in telling if (item.quote, item.title) not in known]
