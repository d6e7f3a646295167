"""What scripts/load and scripts/soak share: a `tickback serve` of their own on loopback, and its figures."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build/release/bin/tickback"
LOOPBACK = "127.0.0.1"


class Server:
    """It ends with its `with` block, or else by itself after `seconds`."""

    def __init__(self, program, seconds, *arguments):
        self.program = program
        self.children = []
        self.folder = tempfile.TemporaryDirectory()
        self.log = Path(self.folder.name) / "log"
        environment = {name: value for name, value in os.environ.items() if name != "AGONES_SDK_HTTP_PORT"}
        with self.log.open("w") as log:
            self.process = self.start("serve", "--bind", LOOPBACK, "--port", 0, "--metrics-port", 0, "--duration", seconds,
                                      *arguments, stdin=subprocess.PIPE, stderr=log, env=environment)
        self.port = int(self.await_log(r"listening on \S+:(\d+)")[1])
        self.metrics_port = int(self.await_log(r"/healthz address=\S+:(\d+)")[1])

    def start(self, *words, **options):
        self.children = [child for child in self.children if child.poll() is None]
        self.children.append(subprocess.Popen([self.program, *map(str, words), "--json"], text=True,
                                              stdout=subprocess.PIPE, **options))
        return self.children[-1]

    def start_bots(self, count, seconds, *arguments):
        return self.start("bot", f"{LOOPBACK}:{self.port}", "--count", count, "--duration", seconds, *arguments,
                          stderr=subprocess.DEVNULL)

    def await_log(self, pattern):
        while not (found := re.search(pattern, self.log.read_text())):
            if self.process.poll() is not None:
                sys.exit(f"the server ended:\n{self.log.read_text()}")
            time.sleep(0.05)
        return found

    def metrics(self):
        """By name, without `tickback_` and with any labels."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{LOOPBACK}:{self.metrics_port}/metrics", timeout=30) as page:
            samples = re.findall(r"^tickback_(.+) (\S+)$", page.read().decode(), re.MULTILINE)
        return {name: float(value) for name, value in samples}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for child in self.children:
            child.kill()
            child.wait()
        self.folder.cleanup()


def summary_of(process):
    """Waits for its end."""
    return json.loads(process.communicate()[0] or "{}")


def judge(checks):
    """Prints each (holds, text), and exits with 1 unless all hold."""
    for holds, text in checks:
        print("ok    " if holds else "FAILED", text)
    sys.exit(0 if all(holds for holds, _ in checks) else 1)
