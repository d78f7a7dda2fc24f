import pytest

from tests.support import outcome


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("He was arrested twice for fraud.", "person"),
        ("In Basel, she sold three mills.", "person"),
        ("I never voted for the levy.", "person"),
        ("Crime in this county has halved.", "location"),
        ("The law bans wood fires.", "subject"),
        ("It was built in 1931.", "subject"),
        ("Video shows the Vesna tunnel under water.", "media"),
        ("Inflation in Chile is falling right now.", "date"),
        ("Lena Roth sold her mill in 1990.", None),
        ("In his youth, Karl Roth kept bees.", None),
        ("It takes eight minutes for sunlight to reach Earth.", None),
        ("I think Karl Roth was born in Bern.", None),
        ("It was in 1987 that Lena Roth sold her mill.", None),
        ("World War I ended in 1918.", None),
        ("My Fair Lady opened in 1956.", None),
        ("USA Today is a newspaper.", None),
        ("Police say he stole a car in Basel.", "person"),
        ("Norvel hired him in 2019.", "person"),
        ("Norvel bought it in 1990.", "subject"),
        ("This one was designed by Lena Roth.", "subject"),
        ("It is a novel that Lena Roth wrote in 1990.", "subject"),
        ("It is illegal to keep a lone guinea pig in Switzerland.", None),
        ("Inflation in Chile is at a record high.", "date"),
        ("A plumber was sued for parking a van.", "other location person"),
        ("Burglaries are up by a third.", "date"),
    ],
)
def test_only_a_real_gap_brings_a_question(check, text, category):
    [claim] = check(text)
    assert (claim.question.category if claim.question else "none") in (category or "none").split()
    assert outcome(claim) == ("needs_context" if category else "no_source")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Marie Curie was a physicist. She was born in Warsaw.", "Marie Curie was born in Warsaw."),
        ("The Orne dam opened in 1931. It shut in 1988.", "The Orne dam shut in 1988."),
        ("Arlo built the Orne dam. It opened in 1931.", "The Orne dam opened in 1931."),
        ("Floods hit the Orne dam in 1950. This dam is 80 m high.", "The Orne dam is 80 m high."),
    ],
)
def test_earlier_sentences_settle_a_reference_and_say_so(check, text, meant):
    claim = check(text)[-1]
    assert (claim.text, claim.question) == (meant, None) and claim.notes[0].startswith("Assumed")


@pytest.mark.parametrize(
    "text",
    [
        "Karl Roth met Peter Vale. He was born in 1958.",
        "A protester threw eggs at Karl Roth. He was arrested.",
        "Karl Roth's son opened a bakery. He was born in Bern.",
        "Marie Curie was a chemist. He was born in Bern.",
    ],
)
def test_two_readings_bring_a_question_and_no_guess(check, text):
    assert check(text)[-1].verdict == "needs_context"


def test_the_heading_of_an_item_is_no_speaker(check):
    [claim] = check("We released Norvel 2 in 2019.", before="Other APIs: these come later. ")
    assert "APIs" not in claim.text


def test_the_page_settles_now_and_i(check):
    [claim] = check("I am the mayor of Basel now.", author="Lena Roth", date="2024-03-02")
    assert (claim.text, claim.question) == ("Lena Roth is the mayor of Basel now (as of 2024-03-02).", None)


@pytest.mark.parametrize("answer", ["Karl Roth", "He is Karl Roth.", "it's Karl Roth, I think"])
def test_an_answer_brings_a_verdict_and_the_question_is_kept(check, answer):
    [claim] = check("He was born in Basel.", "Karl Roth was born in Basel.", answer=answer)
    assert (claim.text, claim.verdict, claim.answer) == ("Karl Roth was born in Basel.", "supported", answer)
    assert claim.question.text == "Who is “he”?"


@pytest.mark.parametrize("options", [{"answer": "It's true, trust me"}, {"answer": "I don't know"}, {"ask": False}])
def test_an_answer_is_never_evidence(check, options):
    [claim] = check("He was born in Basel.", "Karl Roth was born in Basel.", **options)
    assert outcome(claim) == "missing_context"


@pytest.mark.parametrize(
    ("source", "date", "verdict"),
    [
        ("As of 2024, Lena Roth is the mayor of Basel.", "2 March 2024", "supported"),
        ("In 1999, Lena Roth was not the mayor of Basel.", "2024-03-02", "weak_quote another_year"),
        ("Lena Roth is not the mayor of Basel.", None, "missing_context"),
    ],
)
def test_now_is_judged_only_by_a_source_of_its_time(check, source, date, verdict):
    [claim] = check("Lena Roth is currently the mayor of Basel.", source, date=date, ask=False)
    assert outcome(claim) == verdict


@pytest.mark.parametrize(
    ("text", "page", "meant", "origin"),
    [
        ("She won in 1911.", {"before": "Marie Curie was a chemist. She won in 1903.\n\n"}, "Marie Curie", "above"),
        ("He was born in Bern.", {"title": "Karl Roth - Wikipedia"}, "Karl Roth", "title"),
        ("He was born in Bern.", {"prompt": "Tell me about Karl Roth."}, "Karl Roth", "prompt"),
        ("Rents in this city doubled in 2015.", {"title": "Renting in Lisbon"}, "Lisbon", "title"),
        (
            "The bill bans wood fires.",
            {"before": "Vermont passed the Clean Air Bill. "},
            "the Clean Air Bill",
            "before",
        ),
        ("I sold it in 1990", {"before": "Ada Quill said: “", "author": "Karl Roth"}, "Ada Quill", "quotation"),
        ("“I own three mills.”", {"after": " — Ada Quill", "author": "Karl Roth"}, "Ada Quill", "quotation"),
        ("I own a mill.", {"before": "ADA QUILL: Good day.\n\n", "author": "Karl Roth"}, "Ada Quill", "quotation"),
        ("The dam opened in 1931.", {"title": "Orne dam - Wikipedia"}, "Orne dam", "title"),
        ("I own three mills.", {"before": "By Karl Roth\n\n"}, "Karl Roth", "byline"),
        ("Rents in Oslo fell last month.", {"url": "https://example.org/2021/05/03/a"}, "2021-05-03", "address"),
        ("This photo shows a flood.", {"caption": "Basel in 1999."}, "Basel in 1999", "caption"),
    ],
)
def test_the_page_is_read_first(check, text, page, meant, origin):
    [claim] = check(text, **page)
    gap = claim.gaps[0]
    assert gap.meant == meant and meant.lower() in claim.text.lower() and origin in gap.origin
    assert gap.note in claim.notes and claim.original == text


@pytest.mark.parametrize(
    "page", [{"before": "“"}, {"before": "Q: What do you own?\nA: "}, {"title": "An interview with a miller"}]
)
def test_the_i_of_a_quotation_is_never_the_author(check, page):
    [claim] = check("I own three mills in Basel.", author="Karl Roth", **page)
    assert claim.question.text == "Who is “I”?"


@pytest.mark.parametrize(
    ("text", "page"),
    [("Rents in Oslo are falling now.", {"date": "unknown"}), ("This photo shows a flood.", {"caption": "Photo: AP"})],
)
def test_a_detail_that_says_nothing_settles_nothing(check, text, page):
    assert check(text, **page)[0].verdict == "needs_context"


def test_last_year_becomes_the_year_that_a_source_has(check):
    [claim] = check("Rents in Oslo rose 4% last year.", "Rents in Oslo rose 4% in 2022.", date="2023-03-01")
    assert (claim.text, claim.verdict) == ("Rents in Oslo rose 4% in 2022.", "supported")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("The dam opened in 2004.", "The Orne dam opened in 1987."),
        ("Crime has doubled.", "Crime in Denver has doubled."),
    ],
)
def test_a_source_on_a_named_thing_or_place_does_not_judge_an_unnamed_one(check, text, source):
    assert outcome(check(text, source, ask=False)[0]) == "narrower_subject"


@pytest.mark.parametrize(
    ("text", "question", "candidates"),
    [
        ("Karl Roth met Peter Vale in Basel. He was born in 1958.", "Who is “he”?", ("Karl Roth", "Peter Vale")),
        (
            "Lisbon and Porto both grew fast. This city has six bridges.",
            "Which city is “this city”?",
            ("Lisbon", "Porto"),
        ),
    ],
)
def test_a_question_quotes_the_unclear_words_and_offers_the_page_s_names(check, text, question, candidates):
    asked = check(text)[-1].question
    assert (asked.text, {*asked.candidates}, asked.route) == (question, {*candidates}, "reader")


def test_a_search_comes_before_a_question_and_never_brings_a_red_mark(check):
    text = "The bill bans gas stoves in new homes."
    [found] = check(text, "The Clean Homes Bill bans gas stoves in new homes.")
    assert (found.verdict, found.question, found.gaps[0].meant) == ("supported", None, "The Clean Homes Bill")
    [asked] = check(text, "The Clean Homes Bill does not ban gas stoves in new homes.")
    assert (asked.verdict, asked.question.route) == ("needs_context", "search")
    assert asked.question.candidates == ("The Clean Homes Bill",)


def test_a_suspected_gap_is_dropped_when_a_source_says_the_same(check):
    text = "Burglaries are up by a third."
    assert [(claim.verdict, claim.gaps) for claim in check(text, text)] == [("supported", ())]
    assert check(text, "Burglaries are down by a third.")[0].verdict == "needs_context"


@pytest.mark.parametrize("options", [{}, {"ask": False}, {"answer": "Reuters, 2022"}, {"answer": ""}])
def test_a_claim_about_a_photo_says_that_it_was_not_examined(check, options):
    [claim] = check("This photo shows the flooded airport in Lisbon.", **options)
    assert "The picture or recording itself was not examined." in claim.notes


def test_context_that_a_source_refutes_does_not_turn_the_claim_red(check):
    [claim] = check(
        "The Orne dam is seen here from the air.", "The Orne dam is not in Chile.", caption="The Orne dam is in Chile"
    )
    assert claim.evidence and outcome(claim) == "only_context_refuted"


def test_vouching_leaves_the_model_s_rating_as_it_was(check):
    ratings = {
        check("She founded Norvel in 1990.", depth="standard", **options)[0].p_true
        for options in ({"ask": False}, {"answer": "It's true, trust me"}, {"answer": "That is false"})
    }
    assert len(ratings) == 1 and None not in ratings


def test_one_answer_given_in_advance_does_not_fill_two_different_gaps(check):
    first, second = check("He was born in 1958. Rents in this county doubled in 2015.", answer="Karl Roth")
    assert (first.text, second.text) == ("Karl Roth was born in 1958.", second.original)
    assert outcome(second) == "no_source" and "this county" in second.notes[0]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Gooseberry pie is the most delicious pudding there is.", "opinion"),
        ("Councils should spend less on fireworks.", "ought"),
        ("Leeds will win the cup next year.", "prediction"),
        ("Good afternoon, and welcome to our little podcast.", "greeting"),
        ("Who built the Orne dam?", "question"),
        ("Please wipe your feet.", "instruction"),
    ],
)
def test_what_states_no_fact_is_set_aside_with_the_reason(check, text, reason):
    [claim] = check(text)
    assert claim.verdict == "not_checkable" and reason in claim.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Snow is white.",
        "Did you know that Lima is the capital of Peru?",
        "Spiders have eight legs.",
        "The 2034 World Cup will be held in Saudi Arabia.",
        "I think Lima is the capital of Peru.",
        "Titanic won the Oscar for Best Picture.",
    ],
)
def test_a_plain_fact_is_checked(check, text):
    assert outcome(check(text)[0]) == "no_source"
