"""The second step of a check decides whether a sentence states a fact."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from askance.check.analysis import Analysis
from askance.check.context.page import Meaning
from askance.check.context.statements import as_statement
from askance.check.run import Run
from askance.check.selection import screening
from askance.claims import Claim, Note
from askance.notes import Code
from askance.text import citations, english, figures, quotations
from askance.text.sentences import has_ended

# Down to this margin, a sentence is read again with its gaps filled before it is set aside.
_DOUBTFUL = -0.2
# Without an opening "I think" or a closing "wake up!", the rest must read this plainly as a fact.
_PLAINLY = 0.3
_MAX_LABEL, _HEADING_WORDS = 200, 9
_REFUSES = 0.7


@dataclass(frozen=True)
class Selection:
    # It has a verdict already if it cannot be checked.
    claim: Claim
    # Why it will be set aside, unless it reads as a fact once it is known whom it is about.
    doubt: Note | None = None
    # The subject that a heading or a parent gave it.
    subject: Meaning | None = None


def select(sentence: Claim, run: Run, is_in_sources: Callable[[str], bool]) -> Selection:
    """A rule or a plan reads like an appeal or a prediction, and is checked if it `is_in_sources`."""
    if sentence.gaps:
        # It was selected before its question was asked.
        return Selection(sentence)
    text, block = run.request.text, run.page.block(sentence)
    if block and (citations.is_reference(block.text) or _only_cites(sentence, block.text, run)):
        return Selection(screening.set_aside(sentence, Code.REFERENCE()))
    cites = citations.cites(text, sentence.start, sentence.end) or bool(quotations.attributed(sentence.text))
    screened = screening.screen(sentence, text, cites=cites)
    if Code.PREDICTION() in screened.note_codes and (cites := is_in_sources(screened.text)):
        screened = screening.screen(sentence, text, cites=cites)
    may_be_fragment = not screened.verdict or Code.TOO_SHORT() in screened.note_codes
    if may_be_fragment and not run.request.own and (made := as_statement(sentence, run)):
        return Selection(screening.screen(replace(sentence, text=made.text)), subject=made.subject)
    # The interrogation paper scores all that a model says, however vague.
    if screened.verdict or run.request.own:
        return Selection(screened)
    own = run.analysis(screened.text)
    if reason := _why_no_statement(own, run):
        return Selection(screening.set_aside(screened, reason))
    factual = own.factual
    if factual <= 0 and (rest := run.analysis(screening.without_tone(own.text)).factual) > _PLAINLY:
        factual = rest
    reason = None if cites else screening.why_not_factual(own.text, factual)
    is_doubtful = factual >= _DOUBTFUL and reason == Code.OPINION()
    if reason and (is_doubtful or screening.may_be_laid_down(own.text)) and is_in_sources(own.text):
        return Selection(screened)
    if reason and factual < _DOUBTFUL:
        return Selection(screening.set_aside(screened, reason))
    return Selection(screened, reason)


def _only_cites(sentence: Claim, paragraph: str, run: Run) -> bool:
    """A footnote that says something, outside the titles that it quotes, is checked like any sentence."""
    if not run.citing.is_note(paragraph):
        return False
    return not run.analysis(" ".join(quotations.without_quoted(sentence.text).split()) or sentence.text).is_clause


def _why_no_statement(own: Analysis, run: Run) -> Note | None:
    """A full stop speaks for a verb that the tagger missed, unless nearly all before it is names and numbers."""
    plain = sum(word.text.islower() for word in own.words)
    is_ended = has_ended(own.text)
    is_long = len(own.text) > _MAX_LABEL
    if (
        not is_long
        and not own.is_clause
        and not (own.has_verb and is_ended)
        and not (is_ended and plain > 1)
        and not _is_headline(own)
    ):
        return Code.NO_STATEMENT()
    if not is_ended and 0 < len(own.words) <= _HEADING_WORDS and own.words[0].part == "asking":
        # Such as "What the trial found".
        return Code.NO_STATEMENT()
    if run.page.prompt and own.words and own.words[0].lower == english.HERE and not figures.figures(own.text):
        return Code.NO_STATEMENT()
    if run.page.prompt and any(word.lower in english.NEGATIONS for word in own.words):
        given = {"question": run.page.title[0].text, "reply": own.text}
        judged = run.compare(*((premise.format(**given), hypothesis) for premise, hypothesis in english.REFUSALS))
        return Code.REFUSAL() if any(each.entails > _REFUSES for each in judged) else None
    return None


def _is_headline(own: Analysis) -> bool:
    """Such as "Rents up 4% in Oslo"."""
    return own.factual > _PLAINLY and len(own.words) > 4 and sum(word.text.islower() for word in own.words) > 1
