"""Which one a source means by "the dam", where the claim is about the Orne dam.

A quote leaves out the passages that say so. The verifier cannot tell, since it takes "the dam" for any that was named.
"""

from askance.check.verification.premise import Premise
from askance.evidence.excerpts import Excerpt, as_read, said
from askance.evidence.passages import Passage
from askance.text import english, words

# In passages.
_REACH = 12


def introduced(quote: Premise) -> Premise | None:
    """Add the passage which shows that the quote speaks of the claim's subject."""
    passage, is_ours = _introduction(quote.excerpts[0], quote)
    return quote.of(*quote.excerpts, Excerpt((passage,), passage)) if passage and is_ours else None


def is_of_another(quote: Premise) -> bool:
    """A passage's "the dam" comes after the Vesna dam, or after "a second dam"."""
    return any(passage and not is_ours for passage, is_ours in (_introduction(each, quote) for each in quote.excerpts))


def _introduction(part: Excerpt, quote: Premise) -> tuple[Passage | None, bool]:
    """Return the last passage that brings up such a thing, and whether it brings up only the claim's."""
    analyse, ours, first = quote.analyse, quote.of_claim.subject, part.passages[0]
    if not (ours and ours.is_named) or words.stems(ours.text) <= words.stems(as_read(part.passages)):
        return None, False
    bare = f"{english.DEFINITE} {ours.noun}"
    subject = analyse(said(first)).subject if bare in said(first).lower() else None
    if not subject or subject.text.lower() != bare:
        return None, False
    nearby = {passage.number: passage for passage in quote.document}
    for back in range(1, _REACH + 1):
        if not (passage := nearby.get(first.number - back)) or passage.section != first.section:
            break
        mentions = analyse(said(passage)).mentions if ours.noun in said(passage).lower() else []
        if new := [each for each in mentions if each.noun == ours.noun and each.is_new]:
            return passage, all(words.stems(ours.text) <= words.stems(each.text) for each in new)
    return None, False
