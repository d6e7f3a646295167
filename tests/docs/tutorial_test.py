"""The tutorial gives the whole of examples/tutorial, whose programs do what it says."""

import os
import subprocess
import unittest
from pathlib import Path

from markdown import ROOT, blocks_in

PROGRAMS = Path(os.environ["PROGRAMS"])
BLOCKS = blocks_in((ROOT / "docs/tutorial.md").read_text())
FILES = "CMakeLists.txt", "range.hpp", "shooter.hpp", "lab.cpp", "online.cpp"


def lines_of(texts):
    return [line for text in texts for line in text.splitlines() if line]


def output_of(program, *arguments):
    return subprocess.run([PROGRAMS / program, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


class Tutorial(unittest.TestCase):
    def test_its_blocks_add_up_to_the_files(self):
        self.assertEqual(lines_of(block.text for block in BLOCKS if block.language in ("cmake", "cpp")),
                         lines_of((ROOT / "examples/tutorial" / name).read_text() for name in FILES))

    def test_the_lab_prints_what_the_page_shows(self):
        self.assertIn(output_of("range_lab"), [block.text for block in BLOCKS if block.language == "text"])

    def test_a_client_hits_the_target_over_udp(self):
        command = [PROGRAMS / "range_online", "serve", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
            try:
                address = server.stderr.readline().removeprefix("Listening on ").strip()
                # On a busy machine, a frame can come too late for the aim.
                self.assertRegex(output_of("range_online", "join", address), r"^[1-9]0? hits on screen")
                self.assertRegex(server.communicate(timeout=60)[0], r"^[1-9]0? hits on the server")
            finally:
                server.kill()


if __name__ == "__main__":
    unittest.main()
