"""Asking the reader for the one piece of context that a claim most lacks, and using the answer."""

import re
from dataclasses import replace

from askance.check.gaps import Gap, annotate, fill, gaps
from askance.claims import Claim, Question, Request
from askance.text.sentences import wording

_NO_ANSWER = re.compile(r"\W*(?:(?:i )?(?:do not|don['’]?t) know|no idea|not sure|unknown|skip|idk|n/a)?\W*", re.I)
# An answer that vouches for the claim, or against it, says nothing of who or what is meant.
_VOUCHING = re.compile(
    r"^\W*(?:yes|no)\W*$|^\W*(?:true|false)(?-i:(?! [A-Z]))\b|\b(?:trust|believe) me\b"
    r"|(?:['’]s|\bis|\bas|\bit) (?:\w+ )?(?:true|false|correct|wrong|right|a fact|a lie|supported)\b",
    re.I,
)
_UNSURE = re.compile(
    r"^(?:I (?:think|believe|guess)|probably|maybe),? |,? (?:I (?:think|believe|guess)|probably|maybe)\W*$", re.I
)
_LEAD_IN = re.compile(
    r"^(?:(?:he|she|it|they|this|that|the (?:speaker|author|date|place))(?: is| was| are| were|['’]s|:)|speaker:) ",
    re.I,
)
# An answer longer than this is a description, which cannot stand where a name would.
_NAME_WORDS = 10
_MAX_CONTEXT = 200


def clarify(sentence: Claim, request: Request) -> Claim:
    """The sentence as `needs_context` with its question, or else worded to stand alone as far as is known."""
    if sentence.question is None:
        sentence = _use_page(sentence, request)
    gap = next(iter(open_gaps(sentence)), None)
    if gap and request.answer is not None:
        sentence = replace(sentence, question=_question(gap), answer=request.answer)
        if not (_NO_ANSWER.fullmatch(request.answer) or _VOUCHING.search(request.answer)):
            sentence = _fill(
                sentence,
                gap,
                _LEAD_IN.sub("", _UNSURE.sub("", wording(request.answer))).rstrip(".! ") or request.answer,
            )
    elif gap and request.ask:
        return replace(sentence, verdict="needs_context", question=_question(gap))
    notes = [f"Checked without knowing what “{gap.words}” refers to." for gap in open_gaps(sentence)[:1]]
    if any(gap.category == "media" for gap in gaps(sentence.text)):
        notes.append("The picture or recording itself was not examined.")
    return replace(sentence, notes=(*sentence.notes, *notes))


def open_gaps(claim: Claim) -> list[Gap]:
    """The gaps that are neither filled nor explained by an answer in brackets after the claim."""
    explained = claim.answer is not None and claim.question is not None and claim.text.rstrip(".!").endswith(")")
    return [
        gap
        for gap in gaps(claim.text)
        if not (gap.category == "date" and "(as of " in claim.text)
        and not (explained and _question(gap) == claim.question)
    ]


def _use_page(sentence: Claim, request: Request) -> Claim:
    quoted = sentence.text.startswith(("“", '"', "‘"))
    for gap in reversed(gaps(sentence.text)):
        if gap.category == "date" and request.date:
            meant = wording(request.date[:_MAX_CONTEXT])
            note = f"Assumed from the page: this was written on {meant}."
        elif gap.is_speaker and gap.words.lower() not in ("we", "our") and request.author and not quoted:
            meant = wording(request.author[:_MAX_CONTEXT])
            note = f"Assumed from the page's byline: “{gap.words}” is {meant}."
        else:
            continue
        sentence = replace(_fill(sentence, gap, meant), notes=(*sentence.notes, note))
    return sentence


def _fill(sentence: Claim, gap: Gap, meant: str) -> Claim:
    if not meant:
        return sentence
    described = len(meant.split()) > _NAME_WORDS
    return replace(sentence, text=annotate(sentence.text, meant) if described else fill(sentence.text, gap, meant))


def _question(gap: Gap) -> Question:
    quoted = f"“{gap.words if gap.words == 'I' else gap.words[0].lower() + gap.words[1:]}”"
    noun = gap.words.split()[-1].lower()
    if gap.category == "date":
        text = f"When was this written? It says {quoted}."
    elif gap.category == "media":
        text = f"Which {noun} is this, and where was it published?"
    elif gap.category == "person":
        text = f"Who is {quoted}?" if noun not in ("his", "my", "our") else f"Whom does {quoted} refer to?"
    else:
        text = (
            f"What does {quoted} refer to?"
            if " " not in gap.words or noun.endswith("s")
            else f"Which {noun} is {quoted}?"
        )
    return Question(gap.category, "reader", text)
