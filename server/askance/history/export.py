"""Checks as JSON, CSV, Markdown or one HTML page. Whatever they hold stays text in the program that opens them."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from askance.claims import Claim, now
from askance.evidence import addresses
from askance.history import case_file, inert
from askance.history.check import Check
from askance.presentation import lines
from askance.presentation.card import Card
from askance.presentation.marks import headline, when

# What a spreadsheet takes for a formula, in the wide forms too that some East Asian editions accept.
_FORMULA = re.compile(r"[\s\ufeff]*[=+\-@＝＋－＠]|[\t\n]")
_COLUMNS = (
    "id checked_at title url text key claim verdict headline p_true basis uncertainty quote source_title source_url "
    "source_date questions ruling ruling_note note depth models support spans samples"
).split()


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str
    write: Callable[[Iterable[Check]], Iterator[str]]
    # What a saved file opens with. Without a byte-order mark, Excel reads UTF-8 as a legacy encoding.
    opening: str = ""


def export(checks: Iterable[Check], name: str, *, as_file: bool) -> Iterator[bytes]:
    chosen = FORMATS[name]
    if as_file and chosen.opening:
        yield chosen.opening.encode()
    yield from (piece.encode() for piece in chosen.write(checks))


def _json(checks: Iterable[Check]) -> Iterator[str]:
    yield "["
    for number, check in enumerate(checks):
        yield f"{',' * bool(number)}\n{json.dumps(check.to_json())}"
    yield "\n]\n"


def _csv(checks: Iterable[Check]) -> Iterator[str]:
    yield _row(_COLUMNS)
    for check in checks:
        for claim in check.claims:
            yield _row(_cells(check, claim))


def _cells(check: Check, claim: Claim) -> list[object]:
    request, ruling, shown = check.request, check.ruling(claim), check.card(claim)
    decisive = [item for item in claim.evidence if item.stance != "related"]
    decisive = decisive or list(claim.evidence if claim.spans else ())
    stances = {item.stance for item in decisive}
    quoted = [f"{item.stance}: {item.quote}" if len(stances) > 1 else item.quote for item in decisive]
    return [
        *(
            check.id,
            check.checked_at,
            request.title,
            request.url,
            request.as_written or request.text[claim.start : claim.end],
        ),
        *(claim.key, claim.text, claim.verdict, headline(claim), claim.p_true, claim.basis, claim.uncertainty),
        "\n".join(quoted),
        *("\n".join(getattr(item, name) or "" for item in decisive).rstrip() for name in ("title", "url", "date")),
        "\n".join(lines.exchanges(shown)),
        ruling and ruling.finding,
        "\n".join(filter(None, (ruling.note if ruling else "", *shown.lapsed))) or None,
        *(check.note, "deep" if claim.probed == "deep" else request.depth, " ".join(check.models.values())),
        *(claim.support, "\n".join(shown.corrections)),
        # They can be long, so only a check's first row has them.
        "\n---\n".join(request.samples) if claim is check.claims[0] else None,
    ]


def _row(cells: Iterable[object]) -> str:
    texts = (inert.legible(cell) if isinstance(cell, str) else cell for cell in cells)
    line = io.StringIO()
    guarded = (f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in texts)
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(guarded)
    return line.getvalue()


def _markdown(checks: Iterable[Check]) -> Iterator[str]:
    yield "# Askance history\n"
    for check in checks:
        request = check.request
        page = f" · {inert.linked(request.url, request.url)}" if request.url else ""
        blocks = [f"## {inert.markdown(request.title or 'Checked text')}", when(check.checked_at) + page]
        blocks.append("\n>\n".join(f"> {inert.markdown(line)}" for line in request.text.splitlines() if line.strip()))
        blocks.append(inert.markdown(case_file.disclaimer(check) or ""))
        blocks += [f"**Your note:** {inert.markdown(check.note)}"] if check.note else []
        for claim in check.claims:
            shown = check.card(claim)
            blocks += [
                f"### {_marked(shown)}",
                f"**{inert.markdown(lines.ruling(shown.ruling))}**" if shown.ruling else "",
            ]
            blocks += [f"**{shown.headline}{lines.chance(shown)}**", "\n".join(map(inert.item, lines.body(shown)))]
        blocks.append(" · ".join(f"{name}: {inert.markdown(value)}" for name, value in case_file.particulars(check)))
        yield "".join(f"\n{block}\n" for block in blocks if block)


def _marked(shown: Card) -> str:
    """The words of each span are in a `mark` element, which needs no space beside it as emphasis does."""
    spaced = ((piece, " " * piece.text.startswith(" "), " " * piece.text[1:].endswith(" ")) for piece in shown.pieces)
    return "".join(
        f"<mark>{inert.markdown(piece.text)}</mark>" if piece.kind else f"{before}{inert.markdown(piece.text)}{after}"
        for piece, before, after in spaced
    )


def _html(checks: Iterable[Check]) -> Iterator[str]:
    from jinja2 import Environment, StrictUndefined

    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(source)
    helpers = {"addresses": addresses, "case_file": case_file, "lines": lines, "when": when}
    return map(inert.legible, template.generate(checks=checks, made=when(now()), **helpers))


FORMATS = {
    "json": Format("json", "application/json", _json),
    "csv": Format("csv", "text/csv", _csv, "\ufeff"),
    "markdown": Format("md", "text/markdown", _markdown),
    "html": Format("html", "text/html", _html),
}
