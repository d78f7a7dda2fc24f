"""Each of Askance's own parsers as a function of bytes and a scratch folder, with a sound input for each."""

import json

from askance import requests
from askance.check.context import page, replies
from askance.check.selection import screening
from askance.claims import Request
from askance.documents import formats, html, markdown, records, sentences  # noqa: F401  (for the fuzzer)
from askance.documents.pdf import inflation
from askance.evidence import addresses, passages
from askance.history import export, importing
from askance.history.filters import Filter
from askance.history.store import History
from askance.settings import Settings, reloaded
from askance.text import dates, figures, words
from askance.web import orders, protocol
from tests.support import case_file


def _file(name, read):
    def parse(data, folder):
        (folder / name).write_bytes(data)
        return read(folder / name)

    return parse


def _text(read):
    return lambda data, _: read(data.decode(errors="replace"))


def _source(path):
    return [repr(list(passages.passages_of(document, 0, 0))).encode() for document in formats.read(path)]


def _export(path):
    history = History(path.with_name("history.db"))
    history.path.unlink(missing_ok=True)
    checks = list(importing.read(path, "It"))
    history.add_all(checks)
    for name in export.FORMATS:
        b"".join(export.export(checks, name, as_file=True))
    return [json.dumps(protocol.claims(protocol.View.of(check, {})), allow_nan=False) for check in checks]


def _sentences(text):
    request = Request(text, before=text, title=text, url=text, date=text, author=text, caption=text)
    around = page.Page(request)
    for claim in sentences.read(request):
        assert 0 <= claim.start <= claim.end <= len(text)
        screening.screen(claim, text), around.above(claim)
        words.subject(claim.text), words.names(claim.text), around.quotation(claim, "I")
    return around.date(), around.author(), around.caption(), replies.labelled(text)


def _figures(text):
    ours, _, theirs = text.partition("|")
    assert all(text[each.start : each.end] == each.words for each in figures.figures(text))
    figures.unmatched(ours, theirs), figures.unbacked(ours, theirs), figures.adds_up(ours, theirs)
    return figures.respell(ours, theirs), dates.with_year(theirs)


def _message(text):
    envelope = orders.read(text)
    order = envelope.order()
    return order.request(envelope.fields, "quick") if isinstance(order, orders.CheckOrder) else order


def _address(url):
    return addresses.identity(url), addresses.site(url), addresses.shown(url)


def _search(data, folder):
    return History(folder / "search.db").count(Filter.typed(*data.decode(errors="replace").split("|")[:5]))


PARSERS = {
    **{kind: _file(f"source.{kind}", _source) for kind in ("txt", "md", "html", "jsonl", "json", "csv", "eml", "srt")},
    "inflation": lambda data, _: inflation.check(data, "It"),
    "batch": _file("batch.jsonl", lambda path: list(requests.read_batch(path))),
    "export": _file("export.json", _export),
    "settings": _file("settings.toml", lambda path: reloaded(Settings(path.parent, path.parent))),
    "message": _text(_message),
    "sentences": _text(_sentences),
    "figures": _text(_figures),
    "address": _text(_address),
    "search": _search,
}
_LINE = (
    '{"v": 1, "type": "check", "id": "0123456789ab", "text": "Tin.", "date": 2020, "rating": "False", "links": ["a"], '
)
SEEDS = {
    "txt": "• Tin melts.[1] “It is soft,” Dr. Roth said.\n\n2. It is\nwet²",
    "md": "---\ntitle: A\n---\n# Tin\n~~No~~ *soft*[^1] <br>\n\n|a|b|\n|-|-|\n|1|2|\n\n<div><!-- x -->y</div>",
    "html": '<meta charset="koi8-r"><h1>A</h1><p>B<sup>1</sup>'
    '<table class="infobox"><tr><th>• a<td>b</table><table><tr><th>a<th>b<tr><td>1<td>2',
    **dict.fromkeys(
        ("jsonl", "batch", "message"),
        _LINE + '"samples": ["a\\n---\\nb"], "means": {"he": "Ada"}, "sources": ["a", {"text": "b", "date": 2020}]}',
    ),
    "json": '[{"claimReviewed": "Tin", "author": [{"name": "A"}],"reviewRating": {"ratingValue": 1e3}}, {"text": "B"}]',
    "csv": 'sep=;\nIn thousands\nDam;"Cost (£)";2020\n\nOrne;1,5;(3)\n;x;\n',
    "eml": "Subject: =?utf-8?q?Tin?=\nDate: 1 Mar 2009 10:00 +0000\n"
    'Content-Type: text/plain; charset="utf-8"\n\nTin.\n> No.',
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n- <v A>Tin...\n\n2\n00:00:02,000 --> 00:00:03,000\n...melts.\n",
    "inflation": "1 0 obj<</Filter[/FlateDecode/Fl]/Subtype/Form>>stream\nx\x01\x01\nendstream",
    "export": json.dumps([case_file("Tin is soft.", url="http://a.example/").ruled("1", "true").to_json()]),
    "settings": 'port = "80"\nprivate_hosts = ["a"]\nunload_minutes = 1.5\nsearxng = "http://a"\nlinks = true',
    "sentences": "By Ada Quill\n3 May 2020\nROTH: “I built it, and this photo shows it now,” she said. date: 5/3/19",
    "figures": "About $2.5m, twenty-five km², 3/5/1987, the mid-1950s, 2001–02|23-May-19 -5 °F, half a million, 1e3%",
    "address": "https://web.archive.org/web/2020/http://[::1]:80/w/index.php?title=A&utm_x=1#/b",
    "search": '"orne dam" flood* -|contradicted|news.example|2026-03-01|2026/3/9',
}
