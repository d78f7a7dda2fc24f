import contextlib
import json
import os
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
import tomlkit
from click.testing import CliRunner
from hypothesis import settings as hypothesis_settings

from askance import events, wiring
from askance.check.checker import Checker
from askance.claims import Request
from askance.cli import main
from askance.evidence.sources.documents import Documents
from askance.models.store.folder import Store
from askance.settings import load_settings, reloaded
from tests.browser import chromium
from tests.documents import passages
from tests.recorded import RecordedModels
from tests.screen import site as pages
from tests.servers import stage
from tests.support import DATA, SMALL_MODELS, STORE, Client, json_lines, pulled, serving

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
hypothesis_settings.load_profile("seeded")

if workers := int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 0)):
    # With more threads than cores, each waits for the others in every product.
    for variable in ("ASKANCE_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, str(max((os.cpu_count() or 1) // workers, 1)))


# A test with one of these fixtures needs a model, a browser or a server process.
HEAVY = {"models", "server", "desk"}


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="Run the models, and keep their outputs for quick tests.")


def pytest_generate_tests(metafunc):
    """A test that takes `any_models` runs on the real ones and, unless it is heavy anyway, on their recordings too."""
    if "any_models" in metafunc.fixturenames:
        kinds = [pytest.param("models", id="real", marks=pytest.mark.heavy), "recorded"]
        metafunc.parametrize("any_models", kinds[:1] if HEAVY & {*metafunc.fixturenames} else kinds, indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """All that is not heavy is quick. The longest files go first, so that no process is left to end on one alone."""
    for item in items:
        if not (HEAVY & {*item.fixturenames} or item.get_closest_marker("heavy")):
            item.add_marker("quick")
    longest = [f"test_{name}" for name in ("conversion", "bundle", "devices", "connection", "extension", "kills")]
    items.sort(key=lambda item: longest.index(item.path.stem) if item.path.stem in longest else len(longest))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where every system program is meant to be installed, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("ASKANCE_TEST_EVERYTHING"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


@pytest.fixture(scope="session", autouse=True)
def _never_the_real_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "settings.toml").write_text(SMALL_MODELS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKANCE_HOME", str(folder))
        yield


@pytest.fixture(autouse=True)
def _quick_tests_have_no_model(request, tmp_path_factory, monkeypatch):
    """One that needs a model or a download after all then fails, where it would otherwise only be slow."""
    if request.node.get_closest_marker("quick"):
        monkeypatch.setenv("ASKANCE_MODELS", str(tmp_path_factory.getbasetemp() / "no-models"))
        if not request.config.getoption("record"):
            monkeypatch.setenv("HF_ENDPOINT", "no-hub:")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty ASKANCE_HOME that chooses the small models."""
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / "settings.toml").write_text(SMALL_MODELS)
    monkeypatch.setenv("ASKANCE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def models():
    """The small models, downloaded into the usual store on the first run."""
    return pulled(small_models())


@pytest.fixture(scope="session")
def recorded(request):
    recording = request.config.getoption("record")
    replayed = RecordedModels(pulled(small_models()) if recording else small_models(), recording)
    yield replayed
    if recording:
        replayed.save()


@pytest.fixture
def any_models(request):
    return request.getfixturevalue(request.param)


def small_models():
    return wiring.open_models(
        replace(load_settings(), store=STORE, entailment="deberta-base", generator="smollm2-135m")
    )


@pytest.fixture
def store(models, home, tmp_path, monkeypatch):
    """A store of the test's own, with the small models linked into it."""
    own = Store(tmp_path / "store")
    own.root.mkdir()
    for model in models.chosen.values():
        own.folder(model).symlink_to(models.store.folder(model))
    monkeypatch.setenv("ASKANCE_MODELS", str(own.root))
    return own


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """The passages of a file of this name and content."""
    return lambda name, content: passages(write(name, content))


@pytest.fixture
def check(any_models, write):
    """The claims of a text, at `quick` depth unless told otherwise, with each source as a file of its own.

    A source is its text, or its file's name and content.
    """

    def check(text, *sources, **options):
        named = ((f"source{at}.txt", each) if isinstance(each, str) else each for at, each in enumerate(sources))
        files = [write(*each) for each in named]
        request = Request(text, **{"depth": "quick"} | options)
        return events.collect(Checker(any_models, [Documents(files)]).check(request))

    return check


@pytest.fixture
def askance(home):
    """The command line, in this process. A traceback fails the test."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def checked(askance, models, write):
    """The JSON of a text's one claim, from the command line, with whatever else a batch line may say of its page."""

    def checked(text, **page):
        batch = write("batch.jsonl", json.dumps({"text": text} | page))
        [line] = json_lines(askance("check", "--batch", batch, "--depth", "quick", "--no-ask", "--json").stdout)
        [claim] = line["claims"]
        return claim

    return checked


@pytest.fixture
def configure(home):
    return lambda **settings: (home / "settings.toml").write_text(SMALL_MODELS + tomlkit.dumps(settings))


@pytest.fixture
def server(home, models):
    with serving() as served:
        yield served


@pytest.fixture
def connect():
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(contextlib.closing(Client(server)))


@pytest.fixture
def site():
    with stage() as played:
        yield played


@pytest.fixture(scope="module")
def desk(models, tmp_path_factory):
    """A server with the notes in its library, and the test pages, for all the tests of a module to share."""
    home, folder = tmp_path_factory.mktemp("desk"), tmp_path_factory.mktemp("pages")
    (home / "settings.toml").write_text(SMALL_MODELS + 'highlight_depth = "quick"\n')
    settings = reloaded(replace(load_settings(), home=home))
    wiring.open_library(settings).add(DATA / "notes.txt")
    shutil.copytree(DATA, folder, dirs_exist_ok=True)
    with serving(ASKANCE_HOME=str(home)) as server, pages(folder) as address:

        def publish(name, body, head=""):
            """The address of a new page. Only one whose name starts with "scripted" may run scripts."""
            opening = '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="stylesheet" href="article.css">'
            page = f"{opening}<title>An invented page</title>{head}<article>{body}</article>"
            (folder / f"{name}.html").write_text(page, encoding="utf-8")
            return f"{address}/{name}.html"

        history = wiring.open_history(settings)
        yield SimpleNamespace(
            server=server, settings=settings, history=history, folder=folder, address=address, publish=publish
        )


@pytest.fixture(scope="module")
def _paired_once(desk, tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        browser.pair(desk.server).close()
        yield browser


@pytest.fixture
def paired(_paired_once):
    """Chromium, paired with the desk's server. A module's tests share it, and none finds another's tabs or panel."""
    yield _paired_once
    _paired_once.tidy()


@pytest.fixture
def visit(paired, desk):
    """Publish a page and open it in the paired browser."""
    return lambda *page: paired.open(desk.publish(*page))
