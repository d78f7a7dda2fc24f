"""Nothing leaves the machine, logs hold no checked text, and the reader's files are the reader's alone."""

import logging
import os
import re
import socket
import subprocess
import sys

import pytest

from askance import error_log, wiring
from askance.desktop import log
from askance.settings import load_settings
from tests.documents import pdf, word
from tests.support import DATA, RIGHT, ROOT, WRONG, case_file, isolated, program, serving

SECRET = "Qzarvik"
READING = f"""
import subprocess, sys
from tests.support import ASKANCE, Client, json_lines, serving
text = "{WRONG} See https://news.example/dam for more. Die Erde ist flach."
subprocess.run([*ASKANCE, "library", "add", *sys.argv[1:]], check=True)
[check] = json_lines(subprocess.check_output([*ASKANCE, "check", text, "--json"], text=True))
assert check["claims"][0]["verdict"] == "contradicted" and check["claims"][0]["probes"]
with serving() as server:
    client = Client(server)
    *_, found, done = client.check(text, depth="standard", private=True, links=["https://news.example/dam"])
    assert done["type"] == "done" and found["claims"][0]["verdict"] == "contradicted" and found["claims"][0]["probes"]
    assert server.as_page("GET", "/api/state").status_code == 200
    client.close()
print(server.port)
"""
# What the C library reads or calls to look a name up.
RESOLVER = re.compile(r"/etc/(?:resolv\.conf|hosts|host\.conf)|systemd/resolve|avahi|AF_PACKET")
FAULTY = """
from askance.check import checker
from askance.history import store
def fail(*given, **named):
    raise KeyError(repr((given, named)))
checker.verify = store.History.of_page = store.History.annotate = fail
"""


def traced(folder, *command):
    """Each socket call and opened file of a command and its children, on a network that has only loopback."""
    calls = "trace=connect,sendto,sendmsg,sendmmsg,bind,openat"
    tracer = [program("strace"), "-f", "--seccomp-bpf", "-qq", "-s", "0", "-e", calls, "-o", folder / "trace"]
    network = [*isolated("--net"), "sh", "-c", f'{program("ip")} link set lo up && exec "$@"', "sh"]
    unset = re.compile(r"CI|GITHUB_ACTIONS|TF_BUILD|ORT_\w+|HF_\w+|\w+_PROXY|DO_NOT_TRACK", re.I)
    environment = {name: value for name, value in os.environ.items() if not unset.fullmatch(name)}
    ran = subprocess.run([*network, *tracer, *command], env=environment, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout, (folder / "trace").read_text().splitlines()


def outside(trace, port):
    """The look-ups, and the calls that name any address but the server's own."""
    ours = re.compile(rf'sin_port=htons\((?:{port}|0)\), sin_addr=inet_addr\("127\.0\.0\.1"\)|bind\(.*"::1"')
    return [line for line in trace if RESOLVER.search(line) or ("AF_INET" in line and not ours.search(line))]


def test_a_full_check_by_command_and_by_socket_calls_nothing_outside(home, models, write, tmp_path):
    page = f"<!doctype html><img src='https://news.example/a.png'><article>{'<p>Some words of it.</p>' * 99}</article>"
    files = [DATA / "notes.txt", write("a.html", page), write("b.pdf", pdf([RIGHT])), write("c.docx", word("A", RIGHT))]
    printed, trace = traced(tmp_path, sys.executable, "-c", READING, *files)
    assert sum("libonnxruntime_providers" in line or "onnxruntime_pybind" in line for line in trace) >= 2
    assert any(f"htons({printed.split()[-1]})" in line for line in trace)
    assert outside(trace, printed.split()[-1]) == []


@pytest.mark.parametrize("call", ["getaddrinfo('localhost', 1)", "socket().connect_ex(('127.0.0.1', 9))"])
def test_the_trace_would_see_a_look_up_or_a_stray_call(tmp_path, call):
    assert outside(traced(tmp_path, sys.executable, "-c", f"import socket; socket.{call}")[1], 17433)


def test_the_servers_output_holds_no_text_even_after_faults(home, models, connect, tmp_path):
    with (tmp_path / "log").open("w") as stream, serving(prelude=FAULTY, stderr=stream) as server:
        client = connect(server)
        assert "a fault in Askance" in client.check(f"{SECRET} is a town in Peru.", title=SECRET)[-1]["text"]
        client.send("restore", url=f"https://{SECRET}.example/")
        assert "a fault in Askance" in client.until("error")[-1]["text"]
        assert server.as_page("POST", f"/api/history/{SECRET}/note", json={"note": SECRET}).status_code == 500
        assert server.as_page("GET", f"/api/history?query={SECRET}").status_code == 200
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(f"GET /?key={server.key}&quote={SECRET} a b\r\n\r\n".encode())
            assert connection.recv(100)
    logged = (tmp_path / "log").read_text()
    assert (
        logged.count("KeyError") == 3 and "checker.py" in logged and SECRET not in logged and server.key not in logged
    )


def test_the_apps_log_holds_no_text_and_stays_private_as_it_rolls_over(home, monkeypatch):
    for owner, name in ((sys, "excepthook"), (log.threading, "excepthook")):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(logging.getLogger("askance"), "handlers", [])
    monkeypatch.setattr(log, "_MAX_BYTES", 10)
    log.start(home)
    try:
        raise ValueError(SECRET) from KeyError(SECRET)
    except ValueError as error:
        sys.excepthook(ValueError, error, None)
        error_log.report(error)
    logging.getLogger("askance").handlers[0].close()
    files = list(home.glob("askance.log*"))
    assert len(files) == 2 and {file.stat().st_mode & 0o777 for file in files} == {0o600}
    assert "KeyError" in log.path(home).read_text() and not any(SECRET in file.read_text() for file in files)


def test_every_file_is_the_owners_alone_whatever_the_umask(home, models, connect):
    wiring.open_history(load_settings()).save(case_file(RIGHT))
    for file in (home / "history.db", home / "settings.toml"):
        file.chmod(0o666)
    with serving(prelude="import os; os.umask(0)") as server:
        server.as_page("POST", "/api/library?name=notes.txt", content=RIGHT).raise_for_status()
        server.as_page("POST", "/api/settings", json={"history_days": 9}).raise_for_status()
        assert connect(server).check(WRONG)[-2]["claims"][0]["verdict"] == "contradicted"
    assert {"pairing.json", "results.db", "library.db", "notes.txt", "meta.json"} < {f.name for f in home.rglob("*")}
    assert [path for path in home.rglob("*") if path.stat().st_mode & 0o077] == []
