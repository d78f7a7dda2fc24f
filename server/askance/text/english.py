"""The closed classes of English that reading a sentence in its context needs, and the sentences that it writes."""

import re

from askance.text import words


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Words of one family can stand for the same.
FAMILIES = {
    word: family
    for family, members in {
        "man": ("he", "him", "his"),
        "woman": ("she", "her"),
        "thing": ("it", "its", "this one", "that one"),
        "many": ("they", "them", "their", "these", "those"),
        "speaker": ("i", "me", "my"),
        "speakers": ("we", "our"),
    }.items()
    for word in members
}
POSSESSIVES = _set("his its their my our your")
POSSESSIVE_MARKS = _set("'s ’s ' ’")
NEAR, FAR, DEFINITE, HERE, AND, ONE = _set("this these"), _set("that those"), "the", "here", "and", "one"
HONORIFICS = _set("mr mrs ms miss dr prof sir")
NEGATIONS = _set("not no cannot unable 't ’t insufficient")
MEDIA = _set("photo photograph picture image video clip footage screenshot recording audio chart graph map meme")
SHOWING = _set("show shows showed depicts depict proves prove reveals reveal")
# After "I", these only soften what follows.
HEDGES = _set("think believe heard know guess suppose read")
# Each is somebody that only the speaker's name would identify, as in "my opponent".
RIVALS = _set("opponent predecessor rival")
# A writer's own country is seldom the one that the page has just named.
HOMELANDS = _set("country nation state")
# These are both places and organisations, and are asked about as places.
POLITIES = HOMELANDS | _set("city town county")
PAGES = _set("post article page story blog")
# What stands for a subject that a bullet point leaves out.
NOBODY = "…"

_FEW = r"(?:a few|a|\d\d?|two|three|four|five|six|ten)"
NOW = re.compile(
    r"\b(?:right now|(?<!what is )(?<!what's )(?<!, )now(?! (?:known|called|part))|currently|today|tonight|yesterday"
    r"|recently|(?<!the )(?<!his )(?<!her )(?<!its )(?<!their )(?:this|last) (?:year|month|week|weekend|quarter|night"
    r"|morning|evening|season|summer|winter|spring|autumn|fall)|at the moment|at present|these days"
    rf"|(?:in|over) the (?:last|past) (?:{_FEW} )?(?:hour|day|week|month|year)s?|{_FEW} (?:day|week|month|year)s? ago"
    r"|(?:(?<=is )|(?<=are ))at (?:an?|its|their) (?:record|all-time|historic) (?:high|low))\b(?! of\b)",
    re.IGNORECASE,
)
PICTURED = re.compile(r"\b(?:pictured|seen|shown) (?:here|above|below)\b|^pictured(?=:)", re.IGNORECASE)

# What the verifier is asked.
IS_A, IS_THE, INTRODUCED, SAID = "{} is a {}.", "{} is the {}.", "This is {}.", "{} said so."
REFUSALS = (
    ("Question: {question} Reply: {reply}", "The reply gives no information."),
    ("{reply}", "The text given to me lacks the answer."),
)

COMPARED, BY = "We compared it with {} in this table.", "By "
_DISCLAIMER = re.compile(r"^I\b[^,]{0,60}, but (?:I (?:think|believe) )?(?:it (?:was|is) (?=(?:in )?[\dA-Z]))?")
_LEADING = re.compile(r"^(\w+?)n['’]t|[,:] [^,:]+ or [^,:]+(?=\?$)")
YES, NO = _set("yes correct"), _set("no")
_DO = _set("do does did")
_ASKING = _set("who whom what which when where why how")
_BEFORE_A_VERB = _set("must may can cannot shall should will not never")
_BREAKING_OFF = _BEFORE_A_VERB | words.AUXILIARIES | words.PREPOSITIONS | _set("that if unless when where")
_MODAL = "must|may|can|should|shall|will"
_DUTIES = re.compile(
    rf"what (?:(?P<who>.{{1,60}}?) (?P<modal>{_MODAL})|(?P<asking>{_MODAL}) (?P<asked>.{{1,60}}?))"
    r"(?P<not> ?not)? do[?:]?",
    re.I,
)
_FORBIDDING = re.compile(r"^(?:do not|don['’]t|never) ", re.IGNORECASE)
_PREPOSITIONS = {"when": "in", "where": "in", "why": "because of"}


def without_disclaimer(reply: str) -> str:
    """Return what a chatbot goes on to say after "I'm not sure, but I think"."""
    return _DISCLAIMER.sub("", reply)


def plainly_asked(question: str) -> str:
    """Drop the "n't" that expects a yes, and the choices that follow a question."""
    return _LEADING.sub(r"\1", question)


def as_well(statement: str) -> str:
    return f"{statement.rstrip('.!')} as well."


def is_medium(word: str) -> bool:
    return word.lower().removesuffix("s") in MEDIA


def with_subject(subject: str, predicate: str, *, is_passive: bool = False) -> str:
    return f"{subject} {'was ' * is_passive}{uncapitalised(predicate)}"


def continued(lead: str, item: str) -> str | None:
    """Return a list's item as one sentence with a lead-in that breaks off, as "Hosts must not:" does."""
    last = lead.rstrip(": ").rpartition(" ")[2].replace("’", "'")
    if not lead.endswith(":") or not (last in _BREAKING_OFF or last.endswith("n't")):
        return None
    is_no_name = last in _BEFORE_A_VERB or item.partition(" ")[0].lower() in words.FUNCTION_WORDS
    return f"{lead.rstrip(': ')} {uncapitalised(item) if is_no_name else item}"


def duty(heading: str, instruction: str) -> str | None:
    """Return an instruction as what a heading such as "What hosts must do" says of it."""
    if not (found := _DUTIES.fullmatch(heading)):
        return None
    who = found["who"] or found["asked"]
    told, forbids = _FORBIDDING.subn("", instruction)
    is_denied = forbids or found["not"]
    modal = (found["modal"] or found["asking"]).lower()
    return f"{who} {modal} {'not ' * bool(is_denied)}{uncapitalised(told)}"


def event(subject: str, verb: str, value: str, kind: str, *, is_passive: bool) -> str:
    """Word a field whose label is a verb: "Born: Leeds" is "… was born in Leeds"."""
    is_governed = {value.partition(" ")[0].lower(), verb.rpartition(" ")[2].lower()} & words.PREPOSITIONS
    is_day = kind == "time" and sum(map(str.isdigit, value)) > 4 and len(value.split()) > 2
    by = "by " * is_passive if kind in ("person", "organisation") else ""
    preposition = "" if is_governed else "on " if is_day else "in " if kind in ("time", "place") else by
    return with_subject(subject, f"{verb} {preposition}{value}", is_passive=is_passive)


def attribute(subject: str, noun: str, value: str, *, is_plural: bool) -> str:
    return f"{attribute_of(subject, noun)} {'are' if is_plural else 'is'} {value}"


def attribute_of(subject: str, noun: str) -> str:
    return f"the {uncapitalised(noun)} of {subject}"


def at_time(subject: str, time: str, value: str) -> str:
    return f"{subject} in {time} was {value}"


def uncapitalised(text: str) -> str:
    first = text.partition(" ")[0]
    return first.lower() + text[len(first) :] if first[1:].islower() or len(first) == 1 else text


def answered(question: list[str], verbs: list[int], nouns: list[int], answer: str) -> str | None:
    """Return what a short answer says, as a statement. `verbs` and `nouns` are places among the question's words."""
    if not verbs:
        return None
    first, opening = verbs[0], [word.lower() for word in question[: verbs[0]]]
    is_inverted = question[first].lower() in words.AUXILIARIES and verbs[1:2] != [first + 1]
    # "Did" always has a verb after it, which may look like an adjective.
    plain = [
        at for at, word in enumerate(question) if at > first + 1 and word.islower() and word not in words.FUNCTION_WORDS
    ]
    plain = [at for at in plain if at not in nouns] or plain
    guessed = next((at for at in plain if question[at - 1][0].isupper()), plain[-1] if plain else len(question) - 1)
    end = verbs[1] if len(verbs) > 1 else guessed if question[first].lower() in _DO else len(question)
    subject, auxiliary, rest = question[first + 1 : end], question[first].lower(), question[end:]
    if not opening:
        if answer.lower() not in YES | NO or not is_inverted or not rest:
            return None
        return " ".join([*subject, auxiliary, *["not"] * (answer.lower() in NO), *rest])
    at = next((at for at, word in enumerate(opening) if word in _ASKING), None)
    if at is None or answer.lower() in YES | NO:
        return None
    # "How many seats" lends its noun to a bare number.
    counted = opening[at + 2 :] if opening[at + 1 : at + 2] == ["many"] and " " not in answer else []
    degree = opening[at + 1 :] if opening[at] == "how" and opening[at + 1 : at + 2] not in (["many"], ["much"]) else []
    told = [answer, *counted, *(word for word in degree if word not in answer)]
    if not is_inverted:
        return " ".join([*told, *question[first:]])
    leads = opening[:at] or [_PREPOSITIONS[opening[at]]] if at or opening[at] in _PREPOSITIONS else []
    is_governed = answer.partition(" ")[0].lower() in {*words.PREPOSITIONS, "because"}
    told = [uncapitalised(answer), *told[1:]] if is_governed else [*leads, *told]
    return " ".join([*subject, auxiliary, *rest, *told])
