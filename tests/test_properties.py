"""What holds for any text, any message and any reply of the model."""

import json
import queue
import secrets
from dataclasses import replace
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askance import events
from askance.check.checker import Checker
from askance.claims import DEPTHS, Claim, Evidence, Gap, Link, Note, Probe, Question, Request, Searched, SourceText
from askance.documents.sentences import read
from askance.history import importing
from askance.history.check import Check, Reference
from askance.history.export import export
from askance.history.store import History
from askance.models.cache import CachedModels
from askance.service import Service
from askance.settings import load_settings
from askance.text.files import well_formed
from askance.web import protocol, socket
from askance.web.downloads import Downloads
from askance.web.jobs import Jobs
from askance.web.rate import Allowance
from askance.web.sources import Sources
from tests.support import PATIENCE_S, WRONG, Scripted

PIECES = [
    *"Ada Quill he It was built opened in 1931 and now 😀 𝐁 𝟙 é e\u0301 [1] “ ” • $5 12.5%".split(),
    " ",
    ". ",
    "\n",
]
prose = st.lists(st.sampled_from(PIECES) | st.characters(), min_size=1, max_size=30).map(" ".join).map(well_formed)
texts = prose.filter(lambda text: any(each.isprintable() and not each.isspace() for each in text))
REPLIES = [
    "",
    "not true",
    "12.5%",
    "```",
    "<|im_end|>",
    "\\1 \\g<0>",
    "What did Ada Quill build?",
    "1931",
    "I don't know.",
]
COMPOUND = "Ada Quill built the Orne dam in 1931 and sold it in 1950."
UNBOUNDED = ("U_E", "U_P", "impact", "carried")
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=[])),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["url", "text", "he"]), inner),
    max_leaves=3,
)
FIELDS = (
    "text key answer gap of url finding note depth title date before after prompt samples links means sources private"
)
KINDS = ["check", "answer", "cancel", "resume", "recheck", "deepen", "rule", "restore"]


@pytest.fixture(scope="module")
def remembered(models, tmp_path_factory):
    """The examples repeat much, and the encoders need not."""
    return CachedModels(models, tmp_path_factory.mktemp("results") / "results.db")


def assert_spans_slice(text, claims):
    units = text.encode("utf-16-le")
    for claim, sent in zip(
        claims, protocol.claims(protocol.View.of(Check(Request(text), tuple(claims), {}), {}))["claims"], strict=True
    ):
        assert 0 <= claim.start < claim.end <= len(text) and text[claim.start : claim.end].strip()
        assert units[2 * sent["start"] : 2 * sent["end"]].decode("utf-16-le") == text[claim.start : claim.end]


@given(texts, st.booleans())
def test_a_sentences_span_slices_its_text_in_code_points_and_in_utf16(text, splitting):
    assert_spans_slice(text, read(Request(text, split=splitting)))


@settings(max_examples=25)
@given(
    st.just(COMPOUND) | texts.map(f"{COMPOUND} {{}}".format).map(lambda text: text[:90]),
    st.lists(st.sampled_from(REPLIES) | prose, min_size=1, max_size=3),
    st.tuples(st.floats(0, 0.5), st.floats(0, 0.5)),
    st.sampled_from(DEPTHS[1:]),
    st.lists(st.sampled_from([COMPOUND, "…"]), max_size=2),
    st.booleans(),
)
def test_no_reply_crashes_a_check_and_scores_stay_in_range(remembered, text, said, chances, depth, samples, parts):
    replies = cycle(said)
    faithful = "Ada Quill built the Orne dam in 1931.\nAda Quill sold the Orne dam in 1950."

    def say(prompt):
        return [faithful] if parts and COMPOUND in prompt.text else [next(replies) for _ in range(3)]

    checker = Checker(Scripted(remembered, say, chances=chances), [])
    claims = events.collect(checker.check(Request(f"😀 {text}", depth=depth, ask=False, samples=tuple(samples))))
    assert_spans_slice(f"😀 {text}", claims)
    for claim in claims:
        shares = [value for name, value in claim.scores.items() if name not in UNBOUNDED]
        assert all(0 <= value <= 1 for value in (*shares, claim.p_true or 0, claim.uncertainty or 0)), claim
        assert claim.verdict in ("unverified", "not_checkable", "failed") and (claim.p_true is None) == (
            not claim.basis
        )
        assert min(claim.scores.values(), default=0) >= 0 and json.dumps(claim.scores, allow_nan=False)


@pytest.fixture(scope="module")
def obey(models, tmp_path_factory):
    """Hands the server's real handler one message, and returns the replies up to the last."""
    folder = tmp_path_factory.mktemp("jobs")
    jobs = Jobs(Service(replace(load_settings(), home=folder), live=lambda: models), Downloads(models))
    handlers = socket.Handlers(jobs, Sources(replace(load_settings(), home=folder), lambda: None), lambda: "quick")

    def obey(message):
        heard, replies = queue.SimpleQueue(), []
        socket._hear(json.dumps({"v": 1} | message), handlers, heard.put, Allowance(1, 1))
        if message["type"] == "deepen" or message.get("depth") in DEPTHS[1:]:
            jobs.cancel(message["id"])
        while message["type"] != "cancel" and not (replies and replies[-1]["type"] in ("done", "error", "saved")):
            replies.append(heard.get(timeout=PATIENCE_S))
        return replies

    jobs.start()
    yield obey
    jobs.stop()


@settings(max_examples=200)
@given(st.sampled_from(KINDS), st.dictionaries(st.sampled_from(FIELDS.split()), values | prose, max_size=3))
def test_no_message_crashes_a_check(obey, kind, fields):
    known, new = secrets.token_hex(6), secrets.token_hex(6)
    assert obey({"type": "check", "id": known, "text": "He built it now."})[-1]["type"] == "done"
    usual = {"text": WRONG, "key": "1", "answer": "Ada Quill", "of": known, "url": "https://news.example/"}
    replies = obey({"type": kind, "id": new if "check" in kind else known} | usual | fields)
    assert {reply["code"] for reply in replies if "code" in reply} <= {"bad_input", "unknown_check"}
    assert json.dumps(replies, allow_nan=False, ensure_ascii=False).encode()


def tuples(items):
    return st.lists(items, max_size=2).map(tuple)


words, share = st.text(max_size=12), st.floats(0, 1)
maybe = st.none() | words
questions = st.builds(Question, candidates=tuples(words))
claims = st.builds(
    Claim,
    key=st.sampled_from(["1", "2.1"]),
    start=st.just(0),
    end=st.just(1),
    verdict=st.sampled_from(["supported", "needs_context", "failed"]),
    p_true=st.none() | share,
    scores=st.dictionaries(words, st.floats(0, 1e9), max_size=2),
    probes=tuples(st.builds(Probe, answers=st.tuples(words), stances=st.just(("related",)))),
    evidence=tuples(st.builds(Evidence, page=st.none() | st.integers(1, 9999), rating=maybe)),
    question=st.none() | questions,
    notes=tuples(words),
    note_codes=tuples(st.builds(Note, arguments=tuples(words | share | st.integers(0, 9) | st.builds(Note)))),
    gaps=tuples(st.builds(Gap, offset=st.integers(0, 99), question=questions, meant=maybe)),
    sources=tuples(st.builds(Searched)),
)
requests = st.builds(
    Request,
    texts,
    **dict.fromkeys(("title", "url", "date", "before", "prompt", "answer"), maybe),
    samples=tuples(words),
    means=st.dictionaries(words, words, max_size=2),
    links=tuples(st.builds(Link)),
    sources=tuples(st.builds(SourceText, title=maybe)),
)
checks = st.builds(
    Check,
    requests,
    tuples(claims),
    st.dictionaries(words, words, max_size=2),
    id=st.just(""),
    checked_at=st.sampled_from(["2026-03-14T09:30:00+00:00", "2020-01-01T00:00:00+00:00"]),
    settings=st.dictionaries(words, words | st.booleans() | tuples(words), max_size=2),
    note=words,
    follows=st.none() | st.builds(Reference, key=maybe),
).map(lambda check: check.ruled(check.claims[0].key, "true", check.note) if check.claims else check)


@settings(max_examples=40)
@given(st.lists(checks, max_size=3))
def test_export_then_import_is_the_identity(tmp_path_factory, drawn):
    folder, made = tmp_path_factory.mktemp("identity"), [replace(c, id=f"{n:012x}") for n, c in enumerate(drawn)]
    first, second = History(folder / "first.db"), History(folder / "second.db")
    for check in made:
        first.save(check)
    (folder / "all.json").write_bytes(exported := b"".join(export(first.each(), "json", as_file=True)))
    second.add_all(importing.read(folder / "all.json", "It"))
    assert [second.get(check.id) for check in made] == made
    assert b"".join(export(second.each(), "json", as_file=True)) == exported


@given(st.lists(st.integers(0, 5), max_size=8), st.integers(0, 8), st.integers(0, 5))
def test_a_finding_replaces_its_own_claim_in_whatever_order_they_stand(starts, key, start):
    claims = tuple(Claim(key=str(at), text="Old.", start=0, end=9, sentence=each) for at, each in enumerate(starts))
    found = Claim(key=str(key), text="New.", start=0, end=9, sentence=start)
    expected = tuple(found if at == key else claim for at, claim in enumerate(claims))
    assert events.apply(claims, events.Finding(found)) == expected
