"""What the desktop app costs once its models are unloaded, beside what it costs at work.

python benchmarks/idle.py

It needs a display, and uses the default models in a data folder of its own.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import simple_websocket

REST_S = 60
TEXT = "The Orne dam opened in 1987. Mount Everest is the highest mountain on Earth."


def megabytes(app: psutil.Process) -> float:
    return float(sum(each.memory_info().rss for each in (app, *app.children(recursive=True))) / 1e6)


def check(home: Path, app: subprocess.Popen[bytes]) -> None:
    log = home / "askance.log"
    while not (log.exists() and (port := re.search(r"port (\d+)", log.read_text()))):
        if app.poll() is not None:
            sys.exit("The app did not start.")
        time.sleep(0.2)
    key = json.loads((home / "pairing.json").read_text())["key"]
    address = f"ws://127.0.0.1:{port[1]}/socket"
    socket = simple_websocket.Client.connect(address, ["askance"], headers={"Authorization": f"Bearer {key}"})
    socket.send(json.dumps({"v": 1, "type": "check", "id": "0" * 12, "text": TEXT}))
    while (message := json.loads(socket.receive()))["type"] != "done":
        if message["type"] == "error":
            sys.exit(message["text"])
    socket.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "settings.toml").write_text("welcomed = true\nunload_minutes = 0.1\n")
        command = [sys.executable, "-m", "askance.cli", "tray", "--port", "0"]
        with subprocess.Popen(command, env=os.environ | {"ASKANCE_HOME": folder}) as process:
            try:
                check(Path(folder), process)
                working = megabytes(app := psutil.Process(process.pid))
                while app.children():
                    time.sleep(1)
                time.sleep(2)
                before = sum(app.cpu_times()[:2])
                time.sleep(REST_S)
                resting, spent = megabytes(app), sum(app.cpu_times()[:2]) - before
            finally:
                process.terminate()
    print(f"Resident: {working:.0f} MB after a check and {resting:.0f} MB at rest, a ratio of {working / resting:.0f}")
    print(f"Processor time in {REST_S} s at rest: {spent:.2f} s")


if __name__ == "__main__":
    main()
