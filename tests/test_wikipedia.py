"""Live Wikipedia against a real MediaWiki and a server that plays its faults, and offline Wikipedia."""

import hashlib
from urllib.parse import unquote_plus

import httpx
import pytest

from askance import events, wiring
from askance.check.checker import Checker
from askance.claims import Request
from askance.documents import wikitext
from askance.documents.document import Origin
from askance.evidence.net import fetch
from askance.evidence.passages import passages_of
from askance.evidence.sources.kiwix import Kiwix
from askance.settings import load_settings
from tests.documents import zim
from tests.servers import mediawiki, reply
from tests.support import PATIENCE_S, json_lines, outcome

INFOBOX = '<table class="infobox"><tr><th>Length</th><td>3,200 metres</td></tr></table>'
ARTICLES = {
    "Vesna tunnel": f"{INFOBOX}\n<p>The <b>Vesna tunnel</b> is a rail tunnel. It opened in 1968.</p>",
    "Tin mining": "<p>Tin is dug in many places. Arlo Metals closed its Brenna mine in 2004.</p>",
}
CLAIMS = [
    ("The Vesna tunnel opened in 1968.", "supported", "It opened in 1968."),
    ("The Vesna tunnel opened in 1986.", "contradicted", "It opened in 1968."),
    ("The Vesna tunnel has a length of 3.2 km.", "supported", "Length\t3,200 metres"),
    ("Arlo Metals closed the Brenna mine in 2004.", "supported", "closed its Brenna mine in 2004."),
]


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    more = {
        "Vesna Tunnel": "#REDIRECT [[Vesna tunnel]]",
        "Template:Metres": "{{{1}}} metres",
        "Lake Orrin": "Lake Orrin is a lake in the hills. It is {{Metres|85}} deep.",
        "Lena Roth": "'''Lena Roth''' is a chemist. She was born in [[Basel]].",
    }
    with mediawiki(tmp_path_factory.mktemp("wiki"), ARTICLES | more) as up:
        yield up


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return zim(tmp_path_factory.mktemp("zim") / "wiki.zim", ARTICLES)


def requests(wiki):
    return [unquote_plus(line) for line in wiki.log.read_text().splitlines() if "GET /api.php" in line]


@pytest.mark.parametrize(("text", "verdict", "quote"), CLAIMS)
def test_a_live_wiki_gives_verdicts(askance, checked, wiki, text, verdict, quote):
    askance("sources", "on", "wikipedia", wiki.api)
    claim = checked(text)
    assert claim["verdict"] == verdict and quote in claim["evidence"][0]["quote"]
    assert claim["evidence"][0]["url"].startswith(f"{wiki.url}/index.php")
    assert claim["sources"] == [{"name": "wikipedia", "label": "Wikipedia", "status": "searched", "reason": None}]


def test_only_search_words_are_sent_and_only_once(askance, checked, wiki):
    askance("sources", "on", "wikipedia", wiki.api)
    before = len(requests(wiki))
    text = "The Vesna Tunnel opened in 1968 after the workers had dug for eleven long years."
    assert checked(text, before="Our informant is Karl Roth.")["evidence"][0]["title"] == "Vesna tunnel"
    sent = requests(wiki)[before:]
    assert sent and not any(words in line for line in sent for words in ("1968", "Roth", "had dug", "opened in"))
    checked(text)
    assert requests(wiki)[before:] == sent


def test_a_page_of_the_wiki_is_no_evidence_for_itself(askance, checked, wiki):
    askance("sources", "on", "wikipedia", wiki.api)
    assert outcome(checked(CLAIMS[0][0], url=f"{wiki.url}/index.php?title=Vesna_tunnel")) == "no_relevant_passage"


def test_nothing_is_sent_until_the_source_is_on(configure, checked, site):
    configure(wikipedia_api=f"{site.url}/api.php", private_hosts=[site.host])
    claim = checked(CLAIMS[0][0], links=[f"{site.url}/page"])
    assert (outcome(claim), claim["sources"], site.seen) == ("no_source", [], [])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (reply("<h1>Too many requests</h1>", 429, Retry_After=600), "fewer requests"),
        (reply({"error": {"code": "maxlag", "info": "Waiting for a database"}}, Retry_After=600), "busy"),
        (reply({"error": {"code": "internal_api_error"}}), "internal_api_error"),
        (reply("<h1>Sign in to this network</h1>"), "JSON"),
        (reply("Down", 503), "503"),
        (None, "did not answer within"),
    ],
)
def test_a_fault_is_unavailable_and_then_left_alone(configure, checked, site, monkeypatch, fault, cause):
    configure(wikipedia=True, wikipedia_api=f"{site.url}/api.php", contact="reader@example.org")
    site.routes["/api.php"] = fault or (lambda _: site.over.wait() and reply(""))
    if not fault:
        monkeypatch.setattr(fetch, "SECONDS", 1)
    for text, _, _ in CLAIMS[2:]:
        claim = checked(text)
        [source] = claim["sources"]
        assert (
            source["status"] == "unavailable" and cause in source["reason"] and outcome(claim) == "source_unavailable"
        )
    [request] = site.seen
    assert "reader@example.org" in request.headers["User-Agent"] and request.query["maxlag"]


def test_a_wiki_that_keeps_asking_for_pauses_is_given_up_on(configure, checked, site):
    configure(wikipedia=True, wikipedia_api=f"{site.url}/api.php")
    site.routes["/api.php"] = reply("Slow down", 429, Retry_After=0)
    assert outcome(checked(CLAIMS[0][0])) == "source_unavailable" and len(site.seen) == 4


def test_five_claims_take_at_most_eight_requests_and_a_short_pause_is_waited_out(models, configure, wiki, site):
    """The stage lets ten requests through, as Wikimedia does in a minute, and its minute ends once it has refused."""
    left = [10]

    def limited(request):
        left[0] = left[0] - 1 if left[0] else 10
        if left[0] == 10:
            return reply("<h1>Too many requests</h1>", 429, Retry_After=2)
        return reply(httpx.get(wiki.api, params=request.query, trust_env=False, timeout=PATIENCE_S).json())

    site.routes["/api.php"] = limited
    configure(wikipedia=True, wikipedia_api=f"{site.url}/api.php")
    five = {
        "The Vesna tunnel opened in 1968.": "supported",
        "It has a length of 3.2 km.": "supported",
        "Arlo Metals closed the Brenna mine in 1994.": "contradicted",
        "Lake Orrin is 85 metres deep.": "supported",
        "Lena Roth was born in Basel.": "supported",
    }

    def stream():
        checker = Checker(models, [wiring.open_wikipedia(load_settings(), remember=False)])
        return list(checker.check(Request(" ".join(five), depth="quick")))

    first = events.collect(stream())
    assert [claim.verdict for claim in first] == [*five.values()] and len(site.seen) <= 8
    assert {source.status for claim in first for source in claim.sources} == {"searched"}
    left[0] = 2
    second = stream()
    said = [event.text for event in second if isinstance(event, events.Status)]
    assert events.collect(second) == first and any("asked for a pause" in text and "in 2 s" in text for text in said)


def test_markup_gives_only_the_sentences_that_no_template_is_part_of():
    markup = (
        "{{Infobox lake|depth=9}}\n'''Lake Orrin''' is a [[lake|tarn]].<ref>{{cite|x}}</ref> "
        "It is {{convert|85|m}} deep.{{sfn|A}} "
        "It froze in 1947.{{cn}}\n[[File:a.jpg|thumb|A boat]]\n== Fish ==\n* Trout live there &amp; thrive.\n"
        '{| class="wikitable"\n! Year !! Catch\n|-\n| 1990 || 12\n|}'
    )
    found = passages_of(wikitext.parse(markup, Origin("Wikipedia", "Lake Orrin")), 0, 0)
    whole = [each.text for each in found if wikitext.HOLE not in each.text]
    assert whole == ["Lake Orrin is a tarn.", "It froze in 1947.", "Trout live there & thrive.", "1990\t12"]


@pytest.mark.parametrize(("text", "verdict", "quote"), CLAIMS)
def test_an_archive_gives_verdicts(askance, checked, archive, text, verdict, quote):
    askance("sources", "on", "kiwix", archive)
    claim = checked(text)
    assert claim["verdict"] == verdict and quote in claim["evidence"][0]["quote"]
    assert (claim["evidence"][0]["source"], claim["evidence"][0]["date"]) == ("kiwix", "2024-05-01")


def test_an_archives_stub_leads_to_the_article_that_has_its_section(tmp_path):
    stub = """<meta http-equiv="refresh" content="0;URL='./{}#History'">"""
    pages = {"Arlo weir": stub.format("Rivers_of_Arlo"), "Loop": stub.format("Loop"), "Rivers of Arlo": "<p>It is old."}
    source = Kiwix(zim(tmp_path / "stubs.zim", pages))
    assert [block.text for block in source._article("Arlo weir").blocks] == ["It is old."]
    assert source._article("Loop") is None


def test_an_archive_that_cannot_serve_says_why(askance, checked, archive, write, tmp_path):
    bare = zim(tmp_path / "bare.zim", ARTICLES, indexed=False)
    assert "no full-text index" in askance("sources", "on", "kiwix", bare).stderr
    assert "cut short" in askance("library", "add", write("cut.zim", archive.read_bytes()[:900])).stderr
    askance("sources", "on", "kiwix", write("gone.zim", archive.read_bytes()))
    (tmp_path / "gone.zim").unlink()
    assert checked(CLAIMS[0][0])["sources"][0]["status"] == "unavailable"


def test_a_download_resumes_and_turns_the_archive_on(askance, configure, checked, site, archive):
    body, name = archive.read_bytes(), "/zim/wikipedia_en_top_mini_2024-05.zim"
    site.routes["/entries"] = reply(
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><name>wikipedia_en_top</name><flavour>mini</flavour>'
        f'<link type="application/x-zim" href="{site.url}{name}.meta4"/></entry></feed>'
    )
    site.routes[f"{name}.meta4"] = reply(
        f'<metalink xmlns="urn:ietf:params:xml:ns:metalink"><file><size>{len(body)}</size>'
        f'<hash type="sha-256">{hashlib.sha256(body).hexdigest()}</hash></file></metalink>'
    )
    site.routes[name] = lambda request: reply("Down", 503) if request.headers["Range"] else reply(iter([body[:5000]]))
    configure(kiwix_catalogue=site.url)
    assert "goes on where it stopped" in askance("sources", "download").stderr
    site.routes[name] = reply(body[5000:], 206)
    assert askance("sources", "download").exit_code == 0 and site.seen[-1].headers["Range"] == "bytes=5000-"
    assert [each["name"] for each in json_lines(askance("sources", "list", "--json").stdout) if each["on"]] == ["kiwix"]
    assert checked(CLAIMS[0][0])["verdict"] == "supported"
