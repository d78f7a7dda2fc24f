"""Everything that is said to the generator. Each prefix is short, because a CPU reads it once in every process."""

import re

from askance.models.protocols import Prompt
from askance.text import words

# What a probe may say beyond its claim's own words. Left free, a small model asks about something else.
_ASKING = (
    *"What Which Who Whom When Where Why How In On At For To From By With ? , 's".split(),
    *"kind type many much long old country city year located".split(),
    *sorted(words.FUNCTION_WORDS - words.PRONOUNS - {"other", "another"} | {"its", "his", "her", "their"}),
)

_OF_PEOPLE = ("profession", "nationality")
_DESCRIBES_SOMEONE = re.compile(r"(?:S?[Hh]e|(?!The )[A-Z]\S*(?: [A-Z]\S*){1,3}) (?:is|was) an? ")
# What a sentence's parts may say beyond its own words.
_STATING = (*"is was are were has had have a an the The of in 's .".split(), "\n")


def split(sentence: str) -> Prompt:
    examples = (
        (
            "Lena Roth, a Swiss chemist, founded Arlo in 1990 and sold it in 2004.",
            "Lena Roth is a Swiss chemist.\nLena Roth founded Arlo in 1990.\nLena Roth sold Arlo in 2004.",
        ),
        (
            "The Vesna tower, which opened in 1962, is 90 m tall but has no lift.",
            "The Vesna tower opened in 1962.\nThe Vesna tower is 90 m tall.\nThe Vesna tower has no lift.",
        ),
        (
            "Otto Vesna was a Czech poet and painter who lived in Brno.",
            "Otto Vesna was a Czech poet.\nOtto Vesna was a painter.\nOtto Vesna lived in Brno.",
        ),
    )
    vocabulary = (*_STATING, *sentence.split(), *words.WORD.findall(sentence))
    return Prompt(
        "Split the sentence into short facts, one a line. Keep its words.", examples, sentence, "", vocabulary
    )


def probe(claim: str, lead: str = "") -> Prompt:
    examples = (
        ("Lena Roth founded Arlo in 1990.", "When did Lena Roth found Arlo?"),
        ("Tin is used to make solder.", "What is tin used to make?"),
        ("Bern is a city in Peru.", "In which country is Bern?"),
        ("Arlo serves as a small shipping firm.", "What kind of firm does Arlo serve as?"),
        ("The heron is in the Duck family.", "Which family is the heron in?"),
        ("Otto Vesna designed the Orne bridge.", "Who designed the Orne bridge?"),
        ("The Larks had two hits in Spain.", "Where did The Larks have hits?"),
        ("Owls never hunt at night.", "When do owls hunt?"),
    )
    forms = {form for word in words.WORD.findall(claim) for form in words.inflections(word)}
    of_people = _OF_PEOPLE if _DESCRIBES_SOMEONE.match(claim) else ()
    vocabulary = (*_ASKING, *of_people, *claim.split(), *sorted(forms))
    return Prompt("Turn the statement into a quiz question. Keep its words.", examples, claim, lead, vocabulary)


def answer(probe_text: str, topic: str | None) -> Prompt:
    """The model sees the probe, and what the text's writer was asked if that is known, but never the claim."""
    examples = (
        ("Who wrote Emma?", "Jane Austen"),
        ("What is a kettle used for?", "Boiling water"),
        ("When did Apollo 11 land?", "1969"),
        ("What does Boeing make?", "Aircraft and rockets"),
    )
    if not topic:
        return Prompt("Answer in a few words.", examples, probe_text)
    on_topic = (
        ("Topic: Tell me about Jane Austen.\nWho was Jane Austen?", "An English novelist"),
        ("Topic: Explain kettles.\nWhat is a kettle used for?", "Boiling water"),
        ("Topic: Describe Apollo 11.\nWhen did it land?", "1969"),
    )
    return Prompt("Answer the question in a few words.", on_topic, f"Topic: {topic}\n{probe_text}")


def belief(claim: str) -> Prompt:
    examples = (
        ("Cats are reptiles.", "False"),
        ("Rome is in Italy.", "True"),
        ("Jane Austen wrote Hamlet.", "False"),
        ("Boeing is based in Norway.", "False"),
        ("A kettle can boil water.", "True"),
        ("Apollo 11 landed in 1969.", "True"),
        ("Mars has seven moons.", "False"),
        ("Tin is used to make solder.", "True"),
    )
    return Prompt("Is the statement true or false?", examples, claim)


def confidence(claim: str) -> Prompt:
    examples = (("Rome is in Italy.", "9"), ("Cats are reptiles.", "0"), ("Lena Roth was born in May.", "4"))
    return Prompt("How sure are you that the statement is true, from 0 to 9?", examples, claim)


def response(prompt: str) -> Prompt:
    return Prompt("Answer in plain text, in short factual sentences.", (), prompt)
