"""Runs the tickback program that the environment names, as a user would."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.environ["TICKBACK"]
ROOT = Path(__file__).resolve().parents[3]
TOOLS = ROOT / "build/tools"  # filled by scripts/setup --ci

# A server under test must never find a real sidecar, or take the tester's password.
for variable in "AGONES_SDK_HTTP_PORT", "TICKBACK_RCON_PASSWORD", "TICKBACK_PASSWORD":
    os.environ.pop(variable, None)
# Nor may it keep its key in the tester's home.
STATE_HOME = tempfile.TemporaryDirectory()
os.environ["XDG_STATE_HOME"] = STATE_HOME.name
atexit.register(STATE_HOME.cleanup)


def run(*arguments, stdin="", **options):
    """`stdin` is text, or an open file."""
    streams = {"input" if isinstance(stdin, str) else "stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run([PROGRAM, *map(str, arguments)], text=True, errors="replace", timeout=120, **{**streams, **options})


def warnings_in(log):
    """Less the one about buffers, which depends on the machine."""
    return [line for line in log.splitlines() if "warning" in line and "sysctl" not in line]


def eventually(condition, seconds=60):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


class Process:
    """A command in the background. Give it a --duration, or an end that comes with its server's."""

    def __init__(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([PROGRAM, *map(str, arguments)], text=True, **pipes, **options)
        self.log = ""

    def await_line(self, pattern):
        """Reads standard error as far as the next line that matches."""
        while line := self.process.stderr.readline():
            self.log += line
            if match := re.search(pattern, line):
                return match
        raise AssertionError(f"it ended without saying {pattern!r}:\n{self.log}")

    def finish(self):
        """Waits for its end, and returns its exit status."""
        self.log += self.process.stderr.read()
        self.output = self.process.stdout.read()
        return self.process.wait(timeout=30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.__exit__(None, None, None)


class Server(Process):
    """`tickback serve` on a free port of loopback, for at most two minutes."""

    def __init__(self, *arguments, **options):
        super().__init__("serve", "--port", 0, "--duration", 120, "--json", *arguments, **options)
        self.address = self.await_line(r'listening on ([^\s"]+)')[1]
        self.key = re.search(r"server key (\w+)", self.log)[1]

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def stop(self, how=signal.SIGINT):
        """Returns its summary. SIGTERM would wait for its players."""
        self.process.send_signal(how)
        assert self.finish() == 0, self.log
        return json.loads(self.output)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def tool(self, name):
        """A program, or a path in TOOLS. Without it the test is skipped, or in CI fails."""
        found = TOOLS / name if (TOOLS / name).exists() else shutil.which(name)
        if not found:
            (self.fail if os.environ.get("CI") == "true" else self.skipTest)(f"{name} is missing: run scripts/setup --ci")
        return found

    def summary(self, *arguments):
        result = run(*arguments, "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)
