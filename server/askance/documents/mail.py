"""One e-mail: its sender's own words, under its subject and date."""

import email
import email.policy
import re
from dataclasses import replace
from email.message import MIMEPart

from askance.documents import html, plain
from askance.documents.document import Document, Origin
from askance.documents.html import body, citations
from askance.documents.outline import Outline
from askance.errors import BadInput
from askance.text import files

_QUOTED = "quoted earlier messages"
_QUOTED_LINE = re.compile(r"(?m)^(?:On .{1,200}\n?.{0,80}wrote:\n+)?>.*")
# Outlook quotes a message whole under its header's fields, in the sender's language.
_EARLIER = re.compile(r"(?m)^(?:[-_]{5}.*\n+)?\*?\w+ ?:\*? .*\n(?:\*?\w+ ?:.*\n){2,8}")
_OUTLOOK = "//div[@id='divRplyFwdMsg' or (contains(@style, 'border-top') and count(.//b[contains(., ':')]) > 2)]"
_QUOTED_PART = (
    "//blockquote[@type='cite' or contains(@class, 'gmail_quote')] | //*[contains(@class, 'gmail_attr')]"
    f" | {_OUTLOOK} | {_OUTLOOK}/following-sibling::*"
)
_REPLY = re.compile(r"^(?:(?:re|fwd?|aw):\s*)+", re.IGNORECASE)
_NAMED = 5


def parse(data: bytes, origin: Origin, called: str, *, cited: bool = False) -> Document:
    try:
        message = email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf \t\r\n"), policy=email.policy.default)
        subject, sent = _REPLY.sub("", str(message["subject"] or "")), getattr(message["date"], "datetime", None)
        # Only HTML can show what is struck out, and where a table's cells are.
        part = message.get_body(("html", "plain"))
        attached = [each.get_filename() or each.get_content_type() for each in message.iter_attachments()]
        text = _text(part, called) if part else ""
    except (LookupError, ValueError, AttributeError, RecursionError) as error:
        raise BadInput(f"{called} is a damaged e-mail, which could not be opened.") from error
    outline = (
        _from_html(text, called, cited)
        if part and part.get_content_subtype() == "html"
        else _from_plain(text, subject, called)
    )
    if attached:
        outline.leave_out(files.well_formed(f"attachments ({', '.join(attached[:_NAMED])})"))
    title = files.well_formed(subject).strip() or None
    return outline.document(replace(origin, title=title, date=sent.date().isoformat() if sent else None))


def _text(part: MIMEPart, called: str) -> str:
    if part.get_content_charset("us-ascii") != "us-ascii":
        return files.normalize_text(part.get_content())
    payload = part.get_payload(decode=True)
    return files.as_text(payload if isinstance(payload, bytes) else b"", called)


def _from_html(text: str, called: str, cited: bool) -> Outline:
    root, outline = html.tree(text, called), Outline(called)
    for quoted in root.xpath(_QUOTED_PART):
        quoted.clear(keep_tail=True)
        outline.leave_out(_QUOTED)
    outline.mentions += citations.mentions(root, "") if cited else ()
    body.read(root, outline)
    return outline


def _from_plain(text: str, subject: str, called: str) -> Outline:
    fields = (each for each in _EARLIER.finditer(text) if "@" in each[0] or (subject and subject in each[0]))
    earlier = next(fields, None)
    own, quoted = _QUOTED_LINE.subn("", text[: earlier.start()] if earlier else text)
    outline = plain.shown(own, called)
    if quoted or earlier:
        outline.leave_out(_QUOTED)
    return outline
