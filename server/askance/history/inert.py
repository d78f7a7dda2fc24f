"""Writing text so that it stays text in Markdown and in a terminal."""

import re
from urllib.parse import quote

from askance.evidence import addresses
from askance.presentation import lines

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARKDOWN = re.compile(r"[\\`*_\[\]#|~$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def item(line: lines.Line) -> str:
    link = f" {linked(line.action, line.link)}" if line.link else ""
    return f"{'  ' * (line.kind == 'answer')}- {markdown(line.text)}{link}"


def linked(words: str, url: str) -> str:
    return f"[{markdown(words)}]({quote(url, safe=':/?#&=%~,+@;')})" if addresses.is_web(url) else markdown(words)


def markdown(text: str) -> str:
    escaped = _MARKDOWN.sub(lambda match: f"\\{match[0]}", " ".join(legible(text).split()))
    return re.sub(r"&(?=\\?#?\w+;)", "&amp;", escaped).replace("<", "&lt;").replace(">", "&gt;")


def legible(text: str) -> str:
    """An export may be printed to a terminal, which takes control characters as commands."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
