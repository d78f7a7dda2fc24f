"""Use a built bundle as a reader would, on any system: `python -m desktop.try_bundle PROGRAM`.

It starts `serve`, loads the local page's script, checks a claim over the socket, has a Word draft marked, and asks the
MCP server for its tool. The models are those that the settings choose.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import simple_websocket
from mcp import Client, StdioServerParameters

_WRONG, _RIGHT = "The Orne dam opened in 1987.", "The Orne dam opened in 1931."
_PATIENCE_S = 600
_OPEN_XML = "http://schemas.openxmlformats.org"
_DRAFT = {
    "[Content_Types].xml": f'<Types xmlns="{_OPEN_XML}/package/2006/content-types"/>',
    "_rels/.rels": f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships"><Relationship Id="a" '
    f'Type="{_OPEN_XML}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
    "word/document.xml": f'<document xmlns="{_OPEN_XML}/wordprocessingml/2006/main">'
    f"<body><p><r><t>{_WRONG}</t></r></p></body></document>",
}


def faults(program: Path, environment: Mapping[str, str]) -> list[str]:
    found = {
        "The Word draft came back without its correction.": _RIGHT not in _comments(program, environment),
        "The MCP server offered no tool.": asyncio.run(_tools(program, environment)) != ["check"],
    }
    script, verdict = _served(program, environment)
    found[f"The page's script came as {script}."] = not script.startswith("text/javascript")
    found[f"The verdict over the socket was {verdict}."] = verdict != "contradicted"
    return [fault for fault, is_there in found.items() if is_there]


def _comments(program: Path, environment: Mapping[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "notes.txt").write_text(_RIGHT, encoding="utf-8")
        with zipfile.ZipFile(Path(folder, "draft.docx"), "w") as draft:
            for name, content in _DRAFT.items():
                draft.writestr(name, content)
        options = "--file draft.docx --source notes.txt --depth quick --annotate copy.docx".split()
        subprocess.run([program, "check", *options], env=environment, cwd=folder, check=True, timeout=_PATIENCE_S)
        with zipfile.ZipFile(Path(folder, "copy.docx")) as copy:
            return copy.read("word/comments.xml").decode()


async def _tools(program: Path, environment: Mapping[str, str]) -> list[str]:
    async with Client(StdioServerParameters(command=str(program), args=["mcp"], env=dict(environment))) as client:
        return [tool.name for tool in (await client.list_tools()).tools]


def _served(program: Path, environment: Mapping[str, str]) -> tuple[str, str | None]:
    """Return the type of the page's script, and the verdict."""
    command: list[str | Path] = [program, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout
            link = server.stdout.readline().split()[-1]
            address, headers = urlsplit(link).netloc, {"Authorization": f"Bearer {link.rpartition('=')[2]}"}
            script = httpx.get(f"http://{address}/shared/dom.js", headers=headers, trust_env=False)
            socket = simple_websocket.Client.connect(f"ws://{address}/socket", ["askance"], headers=headers)
            order = {"v": 1, "type": "check", "id": "0" * 12, "text": _WRONG, "sources": [_RIGHT], "private": True}
            socket.send(json.dumps(order | {"depth": "quick"}))
            verdict = None
            while (message := json.loads(socket.receive(_PATIENCE_S)))["type"] not in ("done", "error"):
                verdict = message.get("claim", {}).get("verdict", verdict)
            socket.close()
            return script.raise_for_status().headers["Content-Type"], verdict
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve(), os.environ)) or None)
