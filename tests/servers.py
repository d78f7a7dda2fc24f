"""Servers on loopback: one whose replies a test writes, Debian's MediaWiki, and Ollama."""

import contextlib
import http.server
import json
import os
import socket
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from askance.models.store.fetching import fetch_all
from tests.support import PATIENCE_S, program, running, until

MEDIAWIKI = Path("/usr/share/mediawiki")
_CHAT_ML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"


def reply(body, status=200, **headers):
    """A dict goes as JSON. An iterator of bytes goes piece by piece, with no length."""
    kind = "application/json" if isinstance(body, dict) else "text/html; charset=utf-8"
    body = json.dumps(body) if isinstance(body, dict) else body
    named = {"Content-Type": kind} | {name.replace("_", "-"): value for name, value in headers.items()}
    return status, named, body.encode() if isinstance(body, str) else body


@contextlib.contextmanager
def stage():
    """`routes` maps a path to a reply, or to a function from the request to one. `seen` lists the requests."""
    played = SimpleNamespace(routes={}, seen=[], over=threading.Event())

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            parts = urlsplit(self.path)
            request = SimpleNamespace(path=parts.path, query=dict(parse_qsl(parts.query)), headers=self.headers)
            played.seen.append(request)
            request.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            route = played.routes.get(parts.path, reply("Not found", 404))
            status, headers, body = route(request) if callable(route) else route
            if isinstance(body, bytes):
                headers, body = {"Content-Length": len(body)} | headers, [body]
            with contextlib.suppress(ConnectionError):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                for piece in body:
                    self.wfile.write(piece)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        played.host = f"127.0.0.1:{server.server_port}"
        played.url = f"http://{played.host}"
        try:
            yield played
        finally:
            played.over.set()
            server.shutdown()


@contextlib.contextmanager
def mediawiki(folder, articles):
    """A wiki in `folder` that holds these articles, by title. `log` is the file that lists its requests."""
    if not (MEDIAWIKI / "api.php").exists():
        pytest.skip("MediaWiki is missing: install the packages mediawiki and php-sqlite3")
    php = program("php")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = [php, MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE_S)
        assert done.returncode == 0, done.stdout + done.stderr

    places = [f"--dbpath={folder}", f"--confpath={folder}", f"--server=http://{host}", "--scriptpath="]
    maintain("install.php", "--dbtype=sqlite", *places, "--skins=Vector", "--pass=only-for-a-test", "Test", "Admin")
    with settings.open("a") as stream:
        stream.write(f"$wgCacheDirectory = '{folder}';\n$wgPingback = false;\n$wgJobRunRate = 0;\n")
    for title, text in articles.items():
        (folder / f"{title}.wiki").write_text(text, encoding="utf-8")
    maintain("importTextFiles.php", *folder.glob("*.wiki"))
    maintain("rebuildtextindex.php")
    # With no router script, PHP's own server logs each request with its query.
    log = folder / "requests.log"
    with log.open("w") as stream, running([php, "-S", host, "-t", MEDIAWIKI], env=environment, stderr=stream):
        until(lambda: _answers(f"http://{host}/api.php?action=query&format=json"), "MediaWiki")
        yield SimpleNamespace(api=f"http://{host}/api.php", url=f"http://{host}", log=log)


@contextlib.contextmanager
def ollama(folder, model):
    """Ollama, with this model of the catalog as "small". Gives its address."""
    command, weights = program("ollama"), folder / "weights"
    weights.mkdir()
    fetch_all(model, weights, lambda _: None)
    (weights / "Modelfile").write_text(f'FROM .\nTEMPLATE """{_CHAT_ML}"""\nPARAMETER num_thread 1\n')
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    environment = {"HOME": str(folder), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    with running([command, "serve"], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        until(lambda: _answers(f"http://{host}"), "Ollama")
        subprocess.run([command, "create", "small"], cwd=weights, env=environment, check=True, capture_output=True)
        yield f"http://{host}"


def _answers(url):
    with contextlib.suppress(httpx.ConnectError):
        return httpx.get(url, trust_env=False, timeout=PATIENCE_S).raise_for_status()
