"""Files and text as people really save and type them give what a clean one gives, or a message with the cause."""

import json
import re
from dataclasses import replace

import pytest

from askance.check.context.page import Page
from askance.claims import Request
from askance.documents import formats
from askance.notes import Code
from askance.requests import read_batch
from askance.settings import load_settings
from askance.text.language import is_foreign
from tests.support import RIGHT, WRONG, outcome, refusal

SAID = "Zoë’s café cost €5 in Québec."
LINES = "\n".join(json.dumps({"text": SAID, "title": f"Part {n}", "date": "2020"}, ensure_ascii=False) for n in (1, 2))
SOURCES = {
    "a.txt": f"{SAID}\n{RIGHT}\n",
    "a.md": f"---\ntitle: Café\ndate: 2020\n---\n{SAID}\n",
    "a.html": f'<!doctype html>\n<meta charset="utf-8">\n<title>Café</title>\n<p>{SAID}</p>\n',
    "a.jsonl": LINES,
}
WAYS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\t\n\n".replace("}\n{", "}\n\n{").encode(),
    "key case": lambda text: text.replace("title", "Title").replace("date", "DATE").replace('"text', '"Text').encode(),
}
ways = pytest.mark.parametrize("saved", WAYS.values(), ids=WAYS)


@ways
@pytest.mark.parametrize("name", SOURCES)
def test_a_source(write, name, saved):
    def read(content):
        documents = formats.read(write(name, content))
        return [(each.origin, [block.text.strip() for block in each.blocks]) for each in documents]

    clean = read(SOURCES[name])
    assert SAID in clean[0][1][0] and read(saved(SOURCES[name])) == clean


@ways
def test_a_batch(write, saved):
    requests = [request for _, request in read_batch(write("batch.jsonl", saved(LINES)))]
    assert requests == [Request(SAID, title=f"Part {number}", date="2020") for number in (1, 2)]


@ways
def test_the_settings(home, saved):
    usual = replace(load_settings(), entailment="deberta-large", generator="smollm2-1.7b")
    (home / "settings.toml").write_bytes(saved('# Zoë’s\nKiwix = "café.zim"\nPORT = 8123\n'))
    assert load_settings() == replace(usual, kiwix="café.zim", port=8123)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('kiwix = "C:\\Users\\zoe\\a.zim"', "single quotes"),
        ("port = 1\nPort = 2", "twice"),
        ("wikipedia = “true”", "line 1"),
        ('wikipedia = "yes"', "true or false"),
    ],
)
def test_settings_that_could_mean_several_things_name_the_cause(askance, home, settings, cause):
    (home / "settings.toml").write_text(settings, encoding="utf-8")
    assert cause in refusal(askance("history", "list"))


@pytest.mark.parametrize(
    "date",
    [
        *("2019-05-23", "2019/05/23", "2019.5.23", "20190523", "2019-05-23T09:00:00Z", "23 May 2019", "May 23rd, 2019"),
        *("23.05.2019", "5/23/2019", "23-May-2019", "23-May-19", "5/23/19", "Thu, 23 May 2019 09:00:00 GMT"),
    ],
)
def test_a_date_in_any_spelling_dates_the_page_and_the_source(checked, askance, write, date):
    assert re.findall(r"\b\d{4}\b", Page(Request("Now.", date=date)).date().meant) == ["2019"]
    askance("library", "add", write("old.jsonl", json.dumps({"text": "Ada Quill is the mayor of Arlo.", "date": date})))
    claim = checked("Ben Roth is the mayor of Arlo.")
    assert (outcome(claim), claim["evidence"][0]["date"]) == ("outdated", date)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Vesna Ltd. Asia hired Ben Roth Sr. in June 2018.", 1),
        ("Prof. J.K. Lund bought 3,400 bonds at $9.25 each.", 1),
        ("“The Vesna pier is 60 m long.” Divers measured it in 2001.", 2),
        ("The Vesna pier opened in 1902.[2][9] It burned in 1950.[citation needed]", 2),
        ("The Vesna buoy logged these heights...[120 240 360 480 600 720 840 960 180 300]", 1),
        ("🔥🔥 The Vesna mast is 70 m tall. 𝐔𝐏𝐃𝐀𝐓𝐄: Arlo shut its mill in 2015.", 2),
        ("The parlia\u00adment of Que\u0301bec paid for the Vesna pier.", 1),
        ("• Fares in Bern rose 3% in 2020\n• Tolls in Bern fell 1% in 2020", 2),
        ("The Vesna pier was rebuilt in\n1952 by the town of Arlo.", 1),
    ],
)
def test_pasted_text_has_as_many_claims_as_sentences(check, text, count):
    claims = check(text, ask=False)
    assert len(claims) == count and not any(mark in claim.text for claim in claims for mark in ("[2]", "[9]", "[cit"))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Der Orne-Damm wurde 1987 eröffnet.",
            "La presa de Orne se inauguró en 1987.",
            "De dam werd in 1987 geopend.",
        ),
        *(
            "Плотина Орн открылась в 1987 году.",
            "Orne大坝于1987年开放。",
            "افتتح سد أورن عام 1987.",
            "DER DAMM IST GEBROCHEN.",
        ),
    ],
)
def test_another_language_is_said_to_be_unsupported_and_never_rated(check, text):
    foreign, english = check(f"{text}\n\n{WRONG}", RIGHT)
    assert (foreign.verdict, foreign.p_true, foreign.notes) == ("failed", None, (Code.NOT_ENGLISH.value,))
    assert english.verdict == "contradicted"


@pytest.mark.parametrize(
    "text",
    [
        *("Lech Wałęsa led Solidarność.", "Ursula von der Leyen is German.", "Tolstoy wrote Война и мир."),
        *(
            "Bayern München Beat Borussia Mönchengladbach",
            "He said “Ich bin ein Berliner” in 1963.",
            "TNF-α binds NF-κB.",
        ),
    ],
)
def test_english_with_foreign_names_is_english(text):
    assert not is_foreign(text)


def test_a_foreign_source_gives_no_verdict_and_says_why(check):
    [claim] = check(WRONG, "Der Orne dam wurde im Jahr 1931 eröffnet und ist seitdem in Betrieb.")
    assert outcome(claim) == "foreign_passage" and "not in English" in claim.notes[0]


def test_a_foreign_page_and_a_foreign_prompt_are_named(server, connect, askance):
    done = connect(server).check("Einstein starb 1955 in Princeton. Die Erde ist flach.", whole_page=True)[-1]
    assert "not in English" in done["notice"]
    assert "unsupported" in refusal(askance("interrogate", "Erzähl mir etwas über die Stadt Bern."))


def test_a_date_of_eight_digits_runs_from_year_to_day():
    assert Page(Request("Now.", date="20190305")).date().meant == Page(Request("Now.", date="2019-03-05")).date().meant
