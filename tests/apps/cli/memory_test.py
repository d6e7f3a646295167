"""A server gives back the memory of a map that it has left. scripts/soak watches one for an hour."""

import re
import unittest
from pathlib import Path

from support import ROOT, Case, Server, eventually

# A sanitizer maps terabytes, and has a heap of its own.
SANITIZED_KB = 1 << 30


def kilobytes(server, kind):
    return int(re.search(rf"{kind}:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


def stacked_floors(count):
    """The cell, with copies of its floor beneath it."""
    cell = (ROOT / "fuzz/seeds/cell.map").read_text()
    floor = re.search(r"\{\n\(.*?\}\n", cell, re.S)[0]
    lowered = (re.sub(r"(-?\d+) \)", lambda z: f"{int(z[1]) - depth} )", floor) for depth in range(count))
    return cell.replace(floor, "".join(lowered))


class Memory(Case):
    def setUp(self):
        super().setUp()
        self.server = self.enterContext(Server("--max-players", 8))
        if kilobytes(self.server, "VmSize") > SANITIZED_KB:
            self.skipTest("it is built with a sanitizer")
        self.usual = self.resident_on("foundry")

    def resident_on(self, name, saying="the map is"):
        self.server.type(f"map {name}")
        self.server.await_line(saying)
        return kilobytes(self.server, "RssAnon")

    def await_extra_below(self, most):
        eventually(lambda: kilobytes(self.server, "RssAnon") - self.usual < most, seconds=20)

    def test_a_large_map_leaves_little_behind(self):
        large = self.write("large.map", stacked_floors(10_000))
        for _ in range(3):
            self.assertGreater(self.resident_on(large), self.usual + 10_000)
            self.resident_on("foundry")
            self.await_extra_below(2000)

    def test_nor_does_one_that_is_refused(self):
        self.resident_on(self.write("cut.map", stacked_floors(10_000) + "{"), saying="end of the file")
        self.await_extra_below(2000)


if __name__ == "__main__":
    unittest.main()
