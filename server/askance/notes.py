"""The wording of every note. The steps of a check record only a note's code and its arguments."""

from dataclasses import replace
from enum import Enum

from askance.claims import Claim, Note


class Code(Enum):
    """Calling a code makes a `Note`, as in `Code.TOO_LONG(1200)`."""

    # Why a sentence was not checked.
    TOO_LONG = "A claim can be at most {0:,} characters long, and this one was not read."
    NOT_ENGLISH = "This does not read as English. Other languages are unsupported, so it was not rated."
    TOO_SHORT = "This is too little to state a fact."
    NO_STATEMENT = "This is a heading, a name or a label, not a statement."
    REFERENCE = "This is an entry of a bibliography, not a statement."
    REFUSAL = "This only says that no answer can be given."
    PREDICTION = "This is a prediction or a promise, which cannot be checked yet."
    QUESTION = "This is a question, not a statement."
    TASTE = "This is a matter of taste or feeling."
    CREDIT = "This is a credit or an instruction, not a statement."
    GREETING = "This is a greeting."
    COURTESY = "This is a greeting or a courtesy."
    INSTRUCTION = "This is an instruction or an appeal, not a statement."
    NORMATIVE = "This says what ought to be, which is an opinion."
    OPINION = "This reads as an opinion or a remark, not a statement of fact."
    MODEL_FAILED = "{0}"
    STOPPED = "The check stopped before it reached this claim."

    # What became of missing context. The last argument of an assumption is one of the places below.
    ASSUMED = "Assumed: {0} = {1}, from {2}."
    ASSUMED_DATE = "Assumed: time of writing = {0}, from {1}."
    ASSUMED_SUBJECT = "Assumed: this is about {0}, from {1}."
    UNKNOWN_SUBJECT = "Checked without knowing whom or what this is about."
    UNKNOWN_REFERENT = "Checked without knowing what “{0}” refers to."
    UNKNOWN_DATE = "Checked without knowing when this was written."
    UNKNOWN_SETTING = "Checked without knowing which time and place this is about."
    ANSWER_UNUSED = "{0} Your answer did not say that, and an answer is never evidence."
    MEDIA_NOT_EXAMINED = "The picture or recording itself was not examined."

    # Where an assumption came from.
    FROM_SAME_SENTENCE = "this sentence"
    FROM_HEADING = "the heading above"
    FROM_SENTENCE_BEFORE = "the sentence before"
    FROM_EARLIER_SENTENCE = "an earlier sentence"
    FROM_PARAGRAPH_ABOVE = "the paragraph above"
    FROM_EARLIER_PARAGRAPH = "an earlier paragraph"
    FROM_TEXT_AFTER = "the text after"
    FROM_TITLE = "the page's title"
    FROM_PROMPT = "the prompt"
    FROM_PAGE_DATE = "the page's date"
    FROM_ADDRESS = "the page's address"
    FROM_DATE_LINE = "the date line"
    FROM_BYLINE = "the byline"
    FROM_CAPTION = "the caption"
    FROM_QUOTATION = "the words around the quotation"
    FROM_PAGE_AND_SOURCE = "the text before, as a source bears out"
    FROM_SOURCE = "your source “{0}”"

    # What the sources held.
    OWN_COPY = "A source holds the text being checked, and that copy was not counted."
    FOREIGN_PASSAGE = "A passage that is not in English was not judged, since other languages are unsupported."
    SUM = "Worked out from the source: {0}"
    LINK_SILENT = "What it links to was read, and no passage there was found to say this."

    # What lies behind a lean.
    SAMPLES_AGREE = "Other answers to the same prompt that bear this out: {0} of {1}."
    SAMPLES_AGREE_ROUGHLY = "Other answers to the same prompt that bear this out: about {0} of {1}."
    SAMPLES_UNRELATED = "Other answers that were left out, because they refuse or are about something else: {0} of {1}."
    RESPONSES_AGREE = "The model's own long answers on the subject that bear this out: {0} of {1}."
    INHERITED_UNCERTAINTY = "Inherited doubt: earlier claims add {0:.2f} to its uncertainty, above all “{1}”"
    INHERITED_U_S = "Inherited doubt: earlier claims add {0:.2f} to U_S, above all “{1}”"
    IGNORANT = "The model's answers are scattered: it does not know, and that is no sign that the claim is false."
    SCATTERED_BUT_TRUE = "The model's answers are scattered, but shown the claim it calls it true."
    SCATTERED_BUT_FALSE = "The model's answers are scattered, but shown the claim it calls it false."
    STEADY_CLASH = "The model's answers agree with each other, and clash with the claim."
    TORN = "The model's answers clash with the claim, but shown the claim it does not call it false."
    OBSCURE = "The model shows little sign of knowing this matter, so what it says counts for little."
    PAST_CUTOFF = "The model's knowledge ends in {0}, so what it says of this counts for little."
    UNPROBED = "No question with one answer could be put to the model, so the rating is from its reading of the claim."
    UNCALIBRATED = (
        "{0} has no fitted calibration, so its chances are a rough guide. "
        "`askance evaluate FILE --fit` fits one on labelled claims."
    )
    QUESTIONED_AGAIN = "Questioned again at {0} depth."

    def __call__(self, *arguments: str | int | float | Note) -> Note:
        return Note(self.name.lower(), arguments)

    def matches(self, note: Note | None) -> bool:
        return note is not None and note.code == self.name.lower()


def text(note: Note) -> str:
    arguments = (text(each) if isinstance(each, Note) else each for each in note.arguments)
    return Code[note.code.upper()].value.format(*arguments)


def worded(claim: Claim) -> Claim:
    """Fill in the claim's `notes`, and each gap's `note` and `origin`, from their codes."""
    gaps = (
        replace(
            gap,
            origin=text(gap.origin_code) if gap.origin_code else None,
            note=text(gap.note_code) if gap.note_code else None,
        )
        for gap in claim.gaps
    )
    return replace(claim, notes=tuple(map(text, claim.note_codes)), gaps=tuple(gaps))
