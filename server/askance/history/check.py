"""A check as a case file: what was asked, what was found, with which tools, and what the reader made of it."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from askance.claims import Claim, Decision, Earlier, Request, Ruling, now
from askance.errors import BadInput
from askance.models.store.catalog import SEED
from askance.presentation import marks, problems
from askance.presentation.card import Card, card
from askance.presentation.problems import Problem

ID = r"[0-9a-f]{12}"
MAX_NOTE = 10_000
# The consent to a check of citations was for that check alone.
OPEN_AGAIN = "Open the pages that this text cites again? Each site sees your IP address."


def checked_note(note: str) -> str:
    if len(note) > MAX_NOTE:
        raise BadInput(f"The note is longer than the limit of {MAX_NOTE:,} characters.")
    return note


@dataclass(frozen=True)
class Reference:
    """Another check, or one claim of it. It holds none of that check's text, which goes when that check is deleted."""

    id: str
    key: str | None = None


@dataclass(frozen=True)
class Check:
    request: Request
    claims: tuple[Claim, ...]
    # Each role's model, as NAME@REVISION.
    models: Mapping[str, str]
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    checked_at: str = field(default_factory=now)
    # The device and the sources, as they were set.
    settings: Mapping[str, str | bool | tuple[str, ...]] = field(default_factory=dict)
    seed: int = SEED
    note: str = ""
    # By a claim's key: the reader's ruling, and where the same claim was checked before.
    rulings: Mapping[str, Ruling] = field(default_factory=dict)
    earlier: Mapping[str, Reference] = field(default_factory=dict)
    # The check that this one repeats, or the claim that it rewords.
    follows: Reference | None = None
    # By a claim's key: rulings on wordings that it no longer has, once a later ruling has taken their place.
    past_rulings: Mapping[str, tuple[Ruling, ...]] = field(default_factory=dict)
    # For a draft, a digest of all that its results rest on but its text.
    inputs: str = ""

    @property
    def documents(self) -> tuple[Path, ...]:
        """The files and folders that were given for this check alone."""
        given = self.settings.get("documents")
        return tuple(map(Path, given)) if isinstance(given, tuple) else ()

    @property
    def stopped(self) -> str | None:
        return marks.stopped(self.claims)

    def with_findings_of(self, other: "Check") -> "Check":
        """Take what another run of this check found, and the sources that it gained. Notes and rulings stay."""
        request = replace(self.request, sources=other.request.sources)
        return replace(
            self,
            request=request,
            claims=other.claims,
            earlier=other.earlier,
            settings=other.settings,
            inputs=other.inputs,
        )

    def claim(self, key: str | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.key == key), None)

    def require(self, key: str) -> Claim:
        if claim := self.claim(key):
            return claim
        raise BadInput(f"The check has no claim {key!r}; its claims are {_keys(self.claims)}.")

    def ruling(self, claim: Claim) -> Ruling | None:
        """A ruling holds for the wording that it was made on, and an acceptance for the words that were accepted."""
        ruling = self.rulings.get(claim.key)
        if not ruling or ruling.text != claim.text:
            return None
        return ruling if not ruling.accepted or ruling.corrections == _corrections(claim) else None

    def lapsed(self, claim: Claim) -> list[Ruling]:
        """Return the rulings on the claim's earlier wordings, oldest first.

        An answer can split a sentence anew. Its first claim then shows the rulings on those that are gone.
        """
        found = []
        for key in dict.fromkeys((*self.past_rulings, *self.rulings)):
            if key.partition(".")[0] != str(claim.sentence):
                continue
            if key == claim.key or (claim.part in (None, 1) and not self.claim(key)):
                last = None if key == claim.key and self.ruling(claim) else self.rulings.get(key)
                found += [*self.past_rulings.get(key, ()), *filter(None, [last])]
        return found

    def card(self, claim: Claim, earlier: Earlier | None = None) -> Card:
        return card(claim, self.ruling(claim), earlier, self.lapsed(claim))

    def problems(self) -> list[Problem]:
        open_claims = (claim for claim in self.claims if self._outcome(claim) in marks.PROBLEMS)
        return [each for claim in open_claims for each in problems.of(claim, self.card(claim), self.ruling(claim))]

    def tally(self) -> str:
        return problems.tally(map(self._outcome, self.claims))

    def _outcome(self, claim: Claim) -> str:
        return problems.outcome(claim, self.ruling(claim))

    def ruled(self, key: str, finding: str | None, note: str = "", *, accepted: bool = False) -> "Check":
        """Return the check with the reader's ruling on a claim, or without it if `finding` is None."""
        claim, others = self.require(key), {other: ruling for other, ruling in self.rulings.items() if other != key}
        check = self
        if key in self.rulings and not self.ruling(claim):
            past = (*self.past_rulings.get(key, ()), self.rulings[key])
            check = replace(self, past_rulings={**self.past_rulings, key: past})
        if finding is None:
            return replace(check, rulings=others)
        if not (known := next((each for each in get_args(Decision) if each == finding), None)):
            raise BadInput(f"A ruling must be one of {', '.join(get_args(Decision))}.")
        if accepted and (known != "false" or not _corrections(claim)):
            raise BadInput("Only a claim that has a correction, and that is ruled false, can have it accepted.")
        ruling = Ruling(claim.text, known, checked_note(note), now(), accepted, _corrections(claim) * accepted)
        return replace(check, rulings=others | {key: ruling})

    def every_ruling(self) -> list[Ruling]:
        return [*(ruling for past in self.past_rulings.values() for ruling in past), *self.rulings.values()]

    def to_json(self) -> dict[str, Any]:
        """Return all of it, with the request's fields beside the check's own as in a batch line."""
        fields = asdict(self)
        return {"id": self.id, "text": self.request.text, "claims": fields["claims"], **fields.pop("request"), **fields}


def _corrections(claim: Claim) -> tuple[str, ...]:
    return tuple(span.correction for span in claim.spans if span.correction)


def _keys(claims: tuple[Claim, ...]) -> str:
    keys = [claim.key for claim in claims]
    return ", ".join(keys if len(keys) <= 12 else [*keys[:3], "…", keys[-1]])
