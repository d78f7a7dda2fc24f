"""Saving checks and reading them back."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from askance.claims import Claim, Link, Request
from askance.database import opened
from askance.history.migrations import migrations


@dataclass(frozen=True)
class Check:
    request: Request
    claims: tuple[Claim, ...]
    # Each role's model, as NAME@REVISION.
    models: Mapping[str, str]
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    checked_at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    def to_json(self) -> dict[str, Any]:
        request = self.request
        return {
            "id": self.id,
            "text": request.text,
            "claims": [asdict(claim) for claim in self.claims],
            "title": request.title,
            "url": request.url,
            "prompt": request.prompt,
            "samples": request.samples,
            "depth": request.depth,
            "checked_at": self.checked_at,
            "models": self.models,
        }


@dataclass(frozen=True)
class History:
    path: Path

    def save(self, check: Check) -> None:
        """Add the check, or update it if it is here."""
        with opened(self.path, migrations, write=True) as db:
            db.execute(
                "insert into checks (id, checked_at, request, claims, models) values (?, ?, ?, ?, ?)"
                " on conflict (id) do update set claims = excluded.claims",
                [
                    check.id,
                    check.checked_at,
                    json.dumps(asdict(check.request), ensure_ascii=False),
                    json.dumps([asdict(claim) for claim in check.claims], ensure_ascii=False),
                    json.dumps(check.models),
                ],
            )

    def recent(self, limit: int | None = None) -> list[Check]:
        """Newest first."""
        with opened(self.path, migrations) as db:
            return [_read(row) for row in db.table("checks").rows_where(order_by="number desc", limit=limit)]

    def count(self) -> int:
        with opened(self.path, migrations) as db:
            return db.table("checks").count

    def get(self, check_id: str) -> Check | None:
        with opened(self.path, migrations) as db:
            return next(map(_read, db.table("checks").rows_where("id = ?", [check_id])), None)


def _read(row: Mapping[str, Any]) -> Check:
    request = json.loads(row["request"])
    links = tuple(Link(**link) for link in request.get("links", ()))
    return Check(
        request=Request(**request | {"samples": tuple(request["samples"]), "links": links}),
        claims=tuple(map(Claim.from_json, json.loads(row["claims"]))),
        models=json.loads(row["models"]),
        id=row["id"],
        checked_at=row["checked_at"],
    )
