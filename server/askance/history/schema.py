"""The history's tables, and the migrations from each released format."""

import contextlib
import json
from typing import Any

from sqlite_utils import Database

from askance.notes import Code
from askance.storage.database import Schema

_WORDS = "tokenize = 'porter unicode61 remove_diacritics 2'"
_TABLES = (
    # `number` orders the checks, and the four columns after `checked_at` hold JSON. The rest is derived from those.
    "create table checks (number integer primary key, id text not null, checked_at text not null,"
    " request text not null, claims text not null, models text not null, file text not null default '{}',"
    " site text, page text, verdicts text, follows text)",
    "create unique index idx_checks_id on checks (id)",
    # It holds all that a filter tests, so that a page is found without reading any check that is not on it.
    "create index checks_listing on checks (checked_at, number, site, verdicts)",
    "create index checks_page on checks (page)",
    "create index checks_follows on checks (follows)",
    f"create virtual table check_words using fts5 (body, {_WORDS})",
    f"create virtual table claim_words using fts5 (wording, ruled, {_WORDS})",
)
# How format 2 worded the place that an assumption came from. Any other is a source, with its title in quotes.
_ORIGINS = {
    "the sentence before": Code.FROM_SENTENCE_BEFORE,
    "an earlier sentence": Code.FROM_EARLIER_SENTENCE,
    "the paragraph above": Code.FROM_PARAGRAPH_ABOVE,
    "an earlier paragraph": Code.FROM_EARLIER_PARAGRAPH,
    "the text after": Code.FROM_TEXT_AFTER,
    "the page's title": Code.FROM_TITLE,
    "the prompt": Code.FROM_PROMPT,
    "the page's date": Code.FROM_PAGE_DATE,
    "the page's address": Code.FROM_ADDRESS,
    "the date line": Code.FROM_DATE_LINE,
    "the byline": Code.FROM_BYLINE,
    "the caption": Code.FROM_CAPTION,
    "the words around the quotation": Code.FROM_QUOTATION,
}


def upgraded(claims: Any) -> Any:
    """Give claims of format 2, from a file or an export, the fields that it left to be read out of other fields.

    Claims that are current, or too damaged to upgrade, are returned as they are for validation to judge.
    """
    with contextlib.suppress(ValueError, TypeError, LookupError, AttributeError):
        return [claim if "sentence" in claim else _typed(claim) for claim in claims]
    return claims


def _typed(claim: dict[str, Any]) -> dict[str, Any]:
    (sentence, _, part), scores = claim["key"].partition("."), claim.get("scores", {})
    return claim | {
        "sentence": int(sentence),
        "part": int(part) if part else None,
        "probed": "deep" if "U_S" in scores else "standard" if "belief" in scores else None,
        "sampled": "sampled" in scores,
        "gaps": [gap | {"origin_code": _origin_code(gap.get("origin"))} for gap in claim.get("gaps", ())],
    }


def _origin_code(origin: str | None) -> dict[str, Any] | None:
    if not origin:
        return None
    return vars(_ORIGINS[origin]() if origin in _ORIGINS else Code.FROM_SOURCE(origin.partition("“")[2][:-1]))


def _type_the_claims(db: Database) -> None:
    """A row that cannot be read is left as it is, and is reported as damage when it is next opened."""
    for (number,) in db.execute("select number from checks").fetchall():
        [stored] = db.execute("select cast(claims as blob) from checks where number = ?", [number]).fetchone()
        with contextlib.suppress(ValueError):
            claims = json.dumps(upgraded(json.loads(stored)), ensure_ascii=False)
            db.execute("update checks set claims = ? where number = ?", [claims, number])


SCHEMA = Schema(3, _TABLES, {2: _type_the_claims})
