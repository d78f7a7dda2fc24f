"""A check as a case file: what was asked, what was found, with which tools, and what the reader made of it."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, get_args

from askance.claims import Claim, Decision, Request, Ruling, now
from askance.errors import BadInput
from askance.models.store.catalog import SEED

ID = r"[0-9a-f]{12}"
MAX_NOTE = 10_000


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

    def claim(self, key: str | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.key == key), None)

    def require(self, key: str) -> Claim:
        if claim := self.claim(key):
            return claim
        raise BadInput(f"The check has no claim {key!r}; its claims are {_keys(self.claims)}.")

    def ruling(self, claim: Claim) -> Ruling | None:
        ruling = self.rulings.get(claim.key)
        return ruling if ruling and ruling.text == claim.text else None

    def ruled(self, key: str, finding: str | None, note: str = "") -> "Check":
        """Return the check with the reader's ruling on a claim, or without it if `finding` is None."""
        claim, others = self.require(key), {other: ruling for other, ruling in self.rulings.items() if other != key}
        if finding is None:
            return replace(self, rulings=others)
        if not (known := next((each for each in get_args(Decision) if each == finding), None)):
            raise BadInput(f"A ruling must be one of {', '.join(get_args(Decision))}.")
        return replace(self, rulings=others | {key: Ruling(claim.text, known, checked_note(note))})

    def to_json(self) -> dict[str, Any]:
        """Return all of it, with the request's fields beside the check's own as in a batch line."""
        fields = asdict(self)
        return {"id": self.id, "text": self.request.text, "claims": fields["claims"], **fields.pop("request"), **fields}


def _keys(claims: tuple[Claim, ...]) -> str:
    keys = [claim.key for claim in claims]
    return ", ".join(keys if len(keys) <= 12 else [*keys[:3], "…", keys[-1]])
