"""Writing probes: questions whose answer is in the claim, and which do not give it away."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from askance.check import prompts
from askance.models.protocols import Models, Sampling
from askance.models.store import fits
from askance.text import words
from askance.text.quantities import has_year, quantities

_OPEN_QUESTION = re.compile(
    r"(?:\w+ )?(?P<asks>(?:what|which) year|how (?:many|old)|who|whom|whose|what|which|when|where|why|how)\b[^?]*\?",
    re.I,
)
_TIME = re.compile(
    rf"\d|\b(?:{'|'.join(sorted(words.CALENDAR))}|after|before|during|when|while|until|since|ago|century|ages?|era"
    r"|(?:day|night|morning|evening|spring|summer|autumn|fall|winter|year|time)s?)\b",
    re.I,
)
_LIKELIEST = Sampling(max_tokens=32, single_line=True)
_VARIED = Sampling(max_tokens=32, samples=3, temperature=1, single_line=True)
_BLANK = "___"


@dataclass(frozen=True)
class ProbeQuestion:
    text: str
    # For a cloze question, the claim with its blank.
    blanked: str | None = None

    def with_answer(self, answer: str) -> str:
        """Join the question and an answer into one text for the judge."""
        return self.blanked.replace(_BLANK, answer, 1) if self.blanked else f"{self.text} {answer}"


def write(
    claims: Sequence[str], count: int, topic: str | None, models: Models, cancel: threading.Event | None
) -> list[list[ProbeQuestion]]:
    """Write up to `count` different probes for each claim. Where the generator gives no usable one, a cloze serves."""
    entailed = fits.thresholds(models.chosen[models.nli_role]).entailed
    found: dict[str, list[str]] = {claim: [] for claim in claims}
    for lead, sampling in (
        ("", _LIKELIEST),
        *([("", _VARIED)] if count > 1 else []),
        ("When", _LIKELIEST),
        ("What", _LIKELIEST),
    ):
        needy = [claim for claim, probes in found.items() if len(probes) < (1 if lead else count)]
        needy = [claim for claim in needy if lead != "When" or has_year(claim)]
        if not needy:
            continue
        drawn = models.generator.generate([prompts.probe(claim, lead) for claim in needy], sampling, cancel)
        pairs = [
            (text, claim)
            for claim, replies in zip(needy, drawn, strict=True)
            for text in dict.fromkeys(reply.text for reply in replies if reply.complete)
            if text not in found[claim] and is_usable(text, claim, topic)
        ]
        for (text, claim), alone in zip(pairs, models.nli.judge(pairs, cancel), strict=True):
            # "Who ordered the cake?" already says that someone ordered it.
            found[claim] += [text] if alone.entails < entailed else []
    return [list(map(ProbeQuestion, found[claim][:count])) or [_cloze(claim)] for claim in claims]


def is_usable(probe: str, claim: str, topic: str | None = None) -> bool:
    """It must be an open question in the claim's own terms, which leaves unsaid the kind of thing that it asks for."""
    question = _OPEN_QUESTION.fullmatch(probe)
    asked, claimed = words.stems(probe), words.stems(claim)
    # The model reads the topic beside the probe, so that can give the answer away too.
    shown = asked | words.stems(topic or "")
    unsaid = [word for word in words.content_words(claim) if words.stem(word) not in shown]
    if not (question and unsaid and asked & claimed) or probe.endswith("'s?"):
        return False
    # The allowed words' tokens can spell other words, such as the names in the worked examples.
    if asked - words.stems(" ".join(prompts.probe(claim).vocabulary)):
        return False
    # One word, as in "What is the film about?", is enough only if it is the subject.
    subject = words.stems(words.subject(claim))
    if len(asked & claimed) == 1 and len(claimed) > 4 and subject and not (asked & subject or words.names(probe)):
        return False
    asks = question["asks"].lower()
    if asks == "when" or asks.endswith("year"):
        return len(_TIME.findall(claim)) > len(_TIME.findall(probe[question.end("asks") :]))
    if asks in ("how many", "how old"):
        return len(quantities(claim)) > len(quantities(probe))
    return not asks.startswith("who") or any(word[0].isupper() for word in unsaid)


def _cloze(claim: str) -> ProbeQuestion:
    """Return the claim with its last number, or else its last content word, left for the model to supply."""
    hidden = [quantity.words for quantity in quantities(claim)] or words.content_words(claim) or [claim]
    blanked = re.sub(rf"(?<!\w){re.escape(hidden[-1])}\w*", _BLANK, claim)
    return ProbeQuestion(f"What belongs in the blank? {blanked}", blanked)
