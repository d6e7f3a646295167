"""Runs the tickback program that the environment names, as a user would."""

import json
import os
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["TICKBACK"]
ROOT = Path(__file__).resolve().parents[2]


def run(*arguments, stdin=""):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace", timeout=120)


class Server:
    """`tickback serve` on a free port of loopback, for at most two minutes."""

    def __init__(self, *arguments):
        command = [PROGRAM, "serve", "--port", "0", "--duration", "120", "--json", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.key = re.search(r"server key (\w+)", self.process.stderr.readline())[1]
        self.address = re.search(r"listening on (\S+)", self.process.stderr.readline())[1]

    def stop(self, how=signal.SIGTERM):
        """Returns its summary."""
        self.process.send_signal(how)
        output, self.log = self.process.communicate(timeout=30)
        assert self.process.returncode == 0, self.log
        return json.loads(output)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.__exit__(None, None, None)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def summary(self, *arguments):
        result = run(*arguments, "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)
