"""A checked draft, handed back with its problems marked: as the reader's own Word file, a page, or Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from askance.documents import draft, formats
from askance.documents.document import Origin
from askance.errors import BadInput
from askance.history import case_file, inert
from askance.history.check import Check
from askance.presentation.marks import when
from askance.presentation.problems import Problem, worst_first
from askance.text.files import MARKED_COPY

MEDIA_TYPES = {
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".html": "text/html",
    ".md": "text/markdown",
}
# A bullet, once it is escaped.
_BULLET = re.compile(r"(?:^|<br>(?P<indent> )?)(?:•|\\[-*+]) ")


@dataclass(frozen=True)
class _Stretch:
    text: str
    # The worst problem that lies on it, and the numbers of those that end with it.
    problem: Problem | None
    ends: list[int]
    # The accepted words that take its place. They follow the last stretch that they replace.
    is_struck: bool
    inserted: str


@dataclass(frozen=True)
class _MarkedParagraph:
    level: int
    stretches: list[_Stretch]


def require_possible(suffix: str, original: bytes) -> None:
    if suffix not in MEDIA_TYPES:
        raise BadInput(f"A marked copy's name must end in {', '.join(MEDIA_TYPES)}.")
    if suffix == ".docx" and not formats.is_word(original):
        raise BadInput("A marked .docx can be made only from a .docx draft; choose .html or .md.")


def marked(check: Check, suffix: str, original: bytes = b"") -> bytes:
    """`original` is the draft's file, which only a Word copy needs."""
    require_possible(suffix, original)
    found = worst_first(check.problems())
    if suffix == ".docx":
        return _word(check, found, original)
    return (_html(check, found) if suffix == ".html" else "".join(_markdown(check, found))).encode()


def _word(check: Check, found: Sequence[Problem], original: bytes) -> bytes:
    from askance.documents import archive, word_markup

    if draft.parse(original, Origin(""), "The draft", ".docx").text != check.request.text:
        raise BadInput("The draft has changed since it was checked; check it again.")
    remarks = [
        word_markup.Remark(each.start, each.end, [each.summary, *(line.text for line in each.details)], each.accepted)
        for each in sorted(found, key=lambda each: each.start)
    ]
    with archive.unpacking("The draft"):
        return word_markup.marked(archive.Archive(original, "The draft"), check.request.text, remarks)


def _html(check: Check, found: Sequence[Problem]) -> str:
    from jinja2 import Environment, StrictUndefined

    source = Path(__file__).with_name("copy.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(source)
    given = {"check": check, "problems": found, "paragraphs": _paragraphs(check.request.text, found)}
    return inert.legible(
        template.render(given, marker=MARKED_COPY.decode(), about=_about(check), name=case_file.name(check))
    )


def _markdown(check: Check, found: Sequence[Problem]) -> Iterator[str]:
    yield f"<!-- {MARKED_COPY.decode()} -->\n"
    yield f"# Check of {inert.markdown(case_file.name(check))}\n\n**{check.tally()}**\n"
    yield f"\n{inert.markdown(_about(check))}\n" + "\n## Problems\n" * bool(found)
    for number, each in enumerate(found, 1):
        indent, claim = " " * len(f"{number}. "), check.request.text[each.claim.start : each.claim.end]
        yield f"\n{number}. **{inert.markdown(each.summary)}**\n{indent}> {inert.markdown(claim)}\n\n"
        yield from (f"{indent}{inert.item(line)}\n" for line in each.details)
    yield "\n## The draft\n"
    for paragraph in _paragraphs(check.request.text, found):
        words = "".join(map(_in_markdown, paragraph.stretches))
        yield f"\n{'#' * min(paragraph.level + 2, 6)} {words}\n" if paragraph.level else f"\n{_laid_out(words)}\n"


def _laid_out(words: str) -> str:
    """Give a list its items and a table its rows again. What they hold stays escaped."""
    lines = words.replace("\\|", "|").split("<br>")
    if len(lines) > 1 and {*"|-"} <= {*lines[1]} <= {*"\\|-: "}:
        return "\n".join([lines[0], lines[1].replace("\\", ""), *lines[2:]])
    return _BULLET.sub(lambda found: "\n" * bool(found.start()) + f"{'  ' * bool(found['indent'])}- ", words)


def _in_markdown(stretch: _Stretch) -> str:
    text = stretch.text
    words = "<br>".join(
        " " * line[:1].isspace() + inert.markdown(line) + " " * line[1:][-1:].isspace() for line in text.split("\n")
    )
    tag = "del" if stretch.is_struck else "mark" if stretch.problem else None
    inserted = f"<ins>{inert.markdown(stretch.inserted)}</ins>" * bool(stretch.inserted)
    return (
        (f"<{tag}>{words}</{tag}>" if tag else words)
        + inserted
        + "".join(f"<sup>†{number}</sup>" for number in stretch.ends)
    )


def _about(check: Check) -> str:
    left_out = f" Left out: {formats.listed(check.request.left_out)}." * bool(check.request.left_out)
    return f"Checked with Askance on {when(check.checked_at)}. A claim with no source may be true or false.{left_out}"


def _paragraphs(text: str, found: Sequence[Problem]) -> Iterator[_MarkedParagraph]:
    waiting, start = sorted(enumerate(found, 1), key=lambda each: -each[1].start), 0
    inside = list[tuple[int, Problem]]()
    for paragraph in text.split("\n\n"):
        end, marks = start + len(paragraph), paragraph.partition(" ")[0]
        level = len(marks) if set(marks) == {"#"} and len(marks) <= 6 and "\n" not in paragraph else 0
        inside = [each for each in inside if each[1].end > start]
        while waiting and waiting[-1][1].start < end:
            inside.append(waiting.pop())
        first = min(start + level + bool(level), end)
        edges = {first, end, *(min(max(edge, first), end) for _, each in inside for edge in (each.start, each.end))}
        if paragraph.strip():
            yield _MarkedParagraph(
                level,
                [_stretch(text, *pair, sorted(inside, key=lambda each: each[0])) for pair in pairwise(sorted(edges))],
            )
        start = end + 2


def _stretch(text: str, start: int, end: int, near: Sequence[tuple[int, Problem]]) -> _Stretch:
    over = [(number, each) for number, each in near if each.start <= start and end <= each.end]
    accepted = next((each for _, each in over if each.accepted is not None), None)
    inserted = accepted.accepted or "" if accepted and accepted.end == end else ""
    ends = [number for number, each in over if each.end == end]
    return _Stretch(text[start:end], over[0][1] if over else None, ends, accepted is not None, inserted)
