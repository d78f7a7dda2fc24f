"""Who says the "I" or "we" of a quotation, or of a turn in a transcript."""

from dataclasses import replace

from askance.check.analysis import Analysis
from askance.check.context import candidates, referents
from askance.check.context.page import Quotation
from askance.check.context.pointers import Pointer
from askance.check.context.referents import Setting
from askance.check.run import Run
from askance.text import english


def speaker(quotation: Quotation, setting: Setting, run: Run) -> str | None:
    """Return the full name of whoever the words around it credit, or else the page."""
    credited = (_credited(run.analysis(clause)) for clause in quotation.credits)
    name = next(filter(None, credited), quotation.speaker)
    if not name:
        return None
    if name.lower() in english.FAMILIES:
        said = replace(setting, own=run.analysis(english.SAID.format(name.title())), gaps=())
        found = referents.choose(Pointer("person", name.title(), 0, role="subject"), said, run)
        return found.meant.meant if found.meant else found.gap.meant if found.gap else None
    lines = (line for line in (*setting.lines, *setting.above) if name.split()[-1] in line.text)
    known = {other for line in lines for other in run.analysis(line.text).named}
    fuller = {other for other in known if candidates.is_same(other, name) and len(other) > len(name)}
    return fuller.pop() if len(fuller) == 1 else name


def _credited(clause: Analysis) -> str | None:
    """Return its subject if that is somebody, or else the one person that it names."""
    head, people = clause.subject_word, [name for name in clause.names if name.kind == "person"]
    if head and english.FAMILIES.get(head.lower) in ("man", "woman"):
        return head.text
    subjects = [name for name in people if head in name.words or name.role == "apposition"]
    if subjects or len(people) != 1:
        return subjects[0].text if subjects else None
    # Cut off from its quotation, "said Lena Roth" has no subject, and neither has "according to Lena Roth".
    return people[0].text if people[0].role not in (("object", "oblique", "owner") if head else ("owner",)) else None
