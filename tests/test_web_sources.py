"""The selection's own links and web search, against servers of our own."""

import gzip
import itertools

import pytest

from askance.evidence import addresses
from askance.evidence.net import fetch
from tests.documents import pdf
from tests.servers import reply, stage
from tests.support import json_lines, outcome

FACT = "The Vesna tunnel opened in 1968."
PAGE = reply(f"<title>Tunnels</title><p>{FACT}</p>")


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 :: ::1 "
    "fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:c0a8:101:: ::10.0.0.1".split(),
)
def test_a_private_address_needs_its_host_listed(address):
    assert not addresses.may_fetch("intranet", 80, ["8.8.8.8", address], ["intranet:81", "other"])
    assert addresses.may_fetch("Intranet.", 80, [address], ["intranet:80"])


@pytest.mark.parametrize("address", ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"])
def test_a_public_address_needs_no_listing(address):
    assert addresses.may_fetch("example.org", 443, [address], [])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://en.m.wikipedia.org/wiki/A_b#c", "https://en.wikipedia.org/w/index.php?title=A%20b&oldid=1", True),
        ("https://web.archive.org/web/2020/https://example.org/a", "http://www.example.org/a/amp", True),
        ("https://example.org/?id=1", "https://example.org/?id=2", False),
        (None, None, False),
    ],
)
def test_the_forms_of_one_page(one, other, same):
    assert addresses.same_page(one, other) == same


@pytest.fixture
def cited(configure, checked, site):
    configure(links=True, private_hosts=[site.host])
    return lambda text=FACT, **page: checked(text, links=[{"url": f"{site.url}/a", "text": "Vesna tunnel"}], **page)


def test_a_cited_page_is_read_through_a_redirect(cited, site):
    site.routes |= {"/a": reply("", 302, Location="/b"), "/b": reply(pdf([FACT]), Content_Type="application/pdf")}
    claim = cited("The Vesna tunnel opened in 1986.")
    [quote] = claim["evidence"]
    assert (claim["verdict"], quote["url"], quote["page"]) == ("contradicted", f"{site.url}/b", 1)
    assert not any(request.query or request.headers["Referer"] for request in site.seen)


def test_a_cited_page_that_does_not_say_so_is_noted(cited, site):
    site.routes["/a"] = PAGE
    claim = cited("The Vesna tunnel was designed by Lena Roth.")
    assert outcome(claim) in ("undecided", "no_relevant_passage") and "no passage there" in claim["notes"][0]


def test_an_address_in_the_text_is_a_link_and_the_page_itself_is_none(cited, checked, site):
    site.routes["/a"] = PAGE
    assert checked(f"The Vesna tunnel opened in 1968 ({site.url}/a).")["verdict"] == "supported"
    assert outcome(cited(url=f"{site.url}/a#top")) == "no_source" and len(site.seen) == 1


def test_an_unlisted_host_is_not_called_even_after_a_redirect(cited, checked, site):
    with stage() as unlisted:
        site.routes["/a"] = reply("", 301, Location=unlisted.url)
        for claim in (cited(), checked(FACT, links=[unlisted.url])):
            assert claim["sources"][0]["status"] == "unavailable" and "private" in claim["sources"][0]["reason"]
        assert unlisted.seen == []


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (lambda _: reply(itertools.repeat(b"x" * 65536)), "larger than"),
        (reply(gzip.compress(bytes(2 * fetch.MAX_BYTES)), Content_Encoding="gzip"), "larger than"),
        (reply("", 302, Location="/a"), "too often"),
        (reply("", 302, Location="file:///notes.txt"), "not a web address"),
        (reply(b"GIF89a", Content_Type="image/gif"), "image/gif"),
        (reply("Gone", 404), "404"),
    ],
)
def test_a_link_that_cannot_be_read_is_unavailable(cited, site, route, cause):
    site.routes["/a"] = route
    [source] = cited()["sources"]
    assert source["status"] == "unavailable" and cause in source["reason"]


def test_a_page_that_drips_is_given_up(cited, site, monkeypatch):
    monkeypatch.setattr(fetch, "SECONDS", 1)
    site.routes["/a"] = lambda _: reply(b" " for _ in iter(lambda: site.over.wait(0.1), True))
    assert "did not answer within" in cited()["sources"][0]["reason"]


def test_web_search_reads_the_results_and_falls_back_on_whole_sentences(configure, checked, site):
    configure(searxng=f"{site.url}/searx/", private_hosts=[site.host])
    hits = [
        {"url": f"{site.url}/a", "title": "Tunnels", "content": "A list", "publishedDate": "2021-02-03T00:00:00"},
        {
            "url": f"{site.url}/gone",
            "title": "Rail",
            "content": "Arlo built the Vesna tunnel. It opened in 1990 or ...",
        },
    ]
    site.routes |= {"/searx/search": reply({"query": "", "results": hits, "unresponsive_engines": []}), "/a": PAGE}
    claim = checked(FACT)
    assert (claim["verdict"], claim["evidence"][0]["date"]) == ("supported", "2021-02-03")
    assert claim["sources"][0]["status"] == "partial" and "404" in claim["sources"][0]["reason"]
    assert site.seen[0].query == {"q": "vesna tunnel opened", "format": "json", "language": "en"}
    assert "text/html" in site.seen[0].headers["Accept"] and site.seen[0].headers["Accept-Language"] == "en"
    assert checked("Arlo built the Vesna tunnel.")["verdict"] == "supported"


def test_a_recheck_searches_anew_and_deleting_erases_the_kept_search(configure, askance, models, home, site):
    configure(searxng=site.url)
    site.routes["/search"] = lambda request: reply({"query": request.query["q"], "results": []})
    for _ in range(2):
        [line] = json_lines(askance("check", FACT, "--depth", "quick", "--json").stdout)
    assert len(site.seen) == 1 and b"vesna" in (home / "replies.db").read_bytes()
    askance("history", "recheck", line["id"])
    assert len(site.seen) == 2
    askance("history", "delete", line["id"], "--yes")
    assert b"vesna" not in (home / "replies.db").read_bytes()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply("Forbidden", 403), "search.formats"),
        (reply({"results": [], "unresponsive_engines": [["brave", "timeout"]]}), "none of its engines"),
    ],
)
def test_web_search_that_fails_is_unavailable(configure, checked, site, answer, cause):
    configure(searxng=site.url)
    site.routes["/search"] = answer
    [source] = checked(FACT)["sources"]
    assert source["status"] == "unavailable" and cause in source["reason"]


def test_the_choice_is_offered_until_one_is_made(askance, models, home):
    settings = home / "settings.toml"
    settings.write_text(f"# Mine.\n{settings.read_text()}")
    assert "askance sources on wikipedia" in askance("check", FACT, "--depth", "quick").stderr
    askance("sources", "none")
    assert "askance sources" not in askance("check", FACT, "--depth", "quick").stderr
    assert askance("sources", "on", "searxng", "localhost").exit_code == 2
    assert settings.read_text().startswith("# Mine.\n") and "localhost" not in settings.read_text()
