"""A check to and from its row."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sqlite_utils import Database

from askance.claims import Claim, Link, Request
from askance.database import Damage
from askance.errors import BadInput
from askance.history.check import Check, Reference, Ruling


def columns(check: Check) -> dict[str, str]:
    fields = asdict(check)
    plain = {name: fields.pop(name) for name in ("id", "checked_at")}
    nested = {name: fields.pop(name) for name in ("request", "claims", "models")} | {"file": fields}
    return plain | {name: json.dumps(value, ensure_ascii=False) for name, value in nested.items()}


def select(db: Database, condition: str, values: Sequence[object]) -> list[Check]:
    found = list(db.query(f"select * from checks where {condition}", list(values)))
    try:
        return list(map(_read, found))
    except (ValueError, TypeError, KeyError, AttributeError, BadInput) as error:
        raise Damage from error


def _read(row: Mapping[str, Any]) -> Check:
    request, file = json.loads(row["request"]), json.loads(row["file"])
    links = tuple(Link(**link) for link in request.get("links", ()))
    if file:
        file["settings"] = {
            key: tuple(set_to) if isinstance(set_to, list) else set_to for key, set_to in file["settings"].items()
        }
        file["rulings"] = {key: Ruling(**ruling) for key, ruling in file["rulings"].items()}
        file["earlier"] = {key: Reference(**other) for key, other in file["earlier"].items()}
        file["follows"] = file["follows"] and Reference(**file["follows"])
    return Check(
        request=Request(**request | {"samples": tuple(request["samples"]), "links": links}),
        claims=tuple(map(Claim.from_json, json.loads(row["claims"]))),
        models=json.loads(row["models"]),
        id=row["id"],
        checked_at=row["checked_at"],
        **file,
    )
