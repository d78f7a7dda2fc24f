"""SubRip and WebVTT subtitles, with their cues joined into sentences."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any

import webvtt

from askance.documents.document import Block, Document, Origin, Place
from askance.errors import BadInput
from askance.text.sentences import has_ended

_TIMING = re.compile(
    r"(?m)^(?:[ \t]*\d+[ \t]*\n)?[ \t]*(?:(\d{1,3}):)?(\d\d?):(\d\d?)[,.]\d{1,3}"
    r" *--> *[\d:,.]+.*\n(?:[ \t]*\n(?!\d|\Z))*"
)
_MARKS = re.compile(r"\{\\[^}]{0,80}\}|\[[^\]\n]{0,60}\]|[♪♫]")
_TURN = re.compile(r"(?:[-–]|>>) ?(?=\D)")
_TRAILING_OFF = re.compile(r" ?(?:\.\.\.|…)$")
_TAKING_UP = re.compile(r"(?:\.\.\.|…) ?")


def parse(text: str, origin: Origin, called: str) -> Document:
    blocks: list[Block] = []
    words, start, previous = list[str](), "", None

    def close() -> None:
        if words:
            is_same = blocks and not is_turn
            said = f"{speaker}: " * bool(speaker and not is_same) + " ".join(words)
            blocks.append(Block(said, place=Place(label=f"at {start}"), gap=" " if is_same else None))
            words.clear()

    is_turn, speaker = True, None
    for time, voice, line in _lines(text, called):
        turn = _TURN.match(line)
        line = line[turn.end() :] if turn else line
        taken_up = _TAKING_UP.match(line)
        changes = bool(turn) or voice != previous
        if words and not changes and (taken_up or line[:1].islower()):
            words[-1], line = _TRAILING_OFF.sub("", words[-1]), line[taken_up.end() :] if taken_up else line
        elif changes or (words and has_ended(words[-1]) and not _is_abbreviation(words[-1])):
            close()
            is_turn, speaker = changes, voice
        start, previous = start if words else time, voice
        words += [line] * bool(line)
    close()
    return Document(origin, blocks)


def _is_abbreviation(line: str) -> bool:
    return bool(re.search(r"\b(?:[A-Z]\w{0,3}|\w\.\w)\.$", line[-8:]))


def _lines(text: str, called: str) -> Iterator[tuple[str, str | None, str]]:
    """Yield each line with its time and speaker. Rolling captions repeat a line, which counts once."""
    shown: list[str] = []
    for cue in _cues(text, called):
        lines = [" ".join(_MARKS.sub("", html.unescape(line)).split()) for line in cue.text.split("\n")]
        lines = list(filter(None, lines))
        repeated = next((count for count in range(len(lines), 0, -1) if shown[-count:] == lines[:count]), 0)
        yield from ((cue.start.partition(".")[0], cue.voice, line) for line in lines[repeated:])
        shown = lines or shown


def _cues(text: str, called: str) -> list[Any]:
    """SubRip has no standard, so its timings are first written as WebVTT's."""

    def timing(match: re.Match[str]) -> str:
        time = f"{int(match[1] or 0) % 100:02}:{int(match[2]):02}:{int(match[3]):02}.000"
        return f"\n{time} --> {time}\n"

    body, count = _TIMING.subn(timing, re.sub(r"\A\s*WEBVTT.*", "", text) + "\n")
    try:
        if count:
            return list(webvtt.from_buffer(io.StringIO(f"WEBVTT\n\n{body}")))
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        pass
    raise BadInput(f"{called} has no subtitles with their times, such as 00:00:01,000 --> 00:00:03,000.")
