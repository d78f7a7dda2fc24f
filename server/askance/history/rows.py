"""A check to and from its row."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import msgspec
from sqlite_utils import Database

from askance.errors import BadInput
from askance.history.check import Check
from askance.history.schema import upgraded
from askance.storage.database import Damage


def columns(check: Check) -> dict[str, str]:
    fields = asdict(check)
    plain = {name: fields.pop(name) for name in ("id", "checked_at")}
    nested = {name: fields.pop(name) for name in ("request", "claims", "models")} | {"file": fields}
    return plain | {name: json.dumps(value, ensure_ascii=False) for name, value in nested.items()}


def select(db: Database, condition: str, values: Sequence[object], *, any_format: bool = False) -> list[Check]:
    """`any_format` is for a file that was opened without being migrated."""
    found = list(db.query(f"select * from checks where {condition}", list(values)))
    try:
        return [_read(row, any_format) for row in found]
    except (ValueError, TypeError, KeyError, BadInput, msgspec.ValidationError) as error:
        raise Damage from error


def _read(row: Mapping[str, Any], any_format: bool) -> Check:
    fields = {name: json.loads(row[name]) for name in ("request", "claims", "models")}
    fields |= {"claims": upgraded(fields["claims"])} if any_format else {}
    return msgspec.convert(json.loads(row["file"]) | fields | {name: row[name] for name in ("id", "checked_at")}, Check)
