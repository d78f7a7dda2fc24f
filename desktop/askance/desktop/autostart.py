"""Starting the app at login, in each system's own way."""

import contextlib
import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path

from askance.errors import StorageError
from askance.storage import atomic

_NAME = "Askance"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_KEPT = ("ASKANCE_HOME", "ASKANCE_MODELS")


def command(port: int | None = None) -> list[str]:
    options = ["--background", *(["--port", str(port)] if port else [])]
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("askance-app")), *options]
    windowless = program.with_name("pythonw.exe")
    return [str(windowless if windowless.exists() else program), "-P", "-m", "askance.cli", "tray", *options]


def is_on() -> bool:
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
            return bool(winreg.QueryValueEx(key, _NAME)[0])
        return False
    with contextlib.suppress(OSError):
        # A desktop's own settings turn an entry off with one of these.
        return not re.search(rb"(?m)^(?:Hidden=true|X-GNOME-Autostart-enabled=false)", _file().read_bytes())
    return False


def turn(on: bool, port: int | None = None) -> None:
    try:
        if sys.platform == "win32":
            import winreg

            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key, contextlib.suppress(FileNotFoundError):
                if on:
                    winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command(port)))
                else:
                    winreg.DeleteValue(key, _NAME)
        elif on:
            folders = {
                name: str(Path(os.environ[name]).expanduser().absolute()) for name in _KEPT if os.environ.get(name)
            }
            _file().parent.mkdir(parents=True, exist_ok=True)
            atomic.write(_file(), (launch_agent if sys.platform == "darwin" else desktop_entry)(command(port), folders))
        else:
            _file().unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Could not change what starts at login ({error.strerror}).") from error


def desktop_entry(words: list[str], variables: dict[str, str]) -> bytes:
    """As the Desktop Entry Specification has it: each word is quoted, and then the line is escaped as a string."""
    words = ["env", *(f"{name}={value}" for name, value in variables.items()), *words] if variables else words
    line = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in words)
    line = line.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
    return os.fsencode(f"[Desktop Entry]\nType=Application\nName={_NAME}\nExec={line}\nTerminal=false\n")


def launch_agent(words: list[str], variables: dict[str, str]) -> bytes:
    agent = {"Label": "askance", "ProgramArguments": words, "EnvironmentVariables": variables, "RunAtLoad": True}
    return plistlib.dumps(agent)


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / "askance.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "autostart" / "askance.desktop"
