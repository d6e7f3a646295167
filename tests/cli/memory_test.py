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
    def test_a_large_map_leaves_little_behind(self):
        server = self.enterContext(Server("--max-players", 8))
        if kilobytes(server, "VmSize") > SANITIZED_KB:
            self.skipTest("it is built with a sanitizer")
        large = self.write("large.map", stacked_floors(10_000))

        def resident_on(name):
            server.type(f"map {name}")
            server.await_line("the map is")
            return kilobytes(server, "RssAnon")

        usual = resident_on("foundry")
        for _ in range(3):
            extra = resident_on(large) - usual
            self.assertGreater(extra, 10_000)
            resident_on("foundry")
            eventually(lambda: kilobytes(server, "RssAnon") - usual < extra / 10, seconds=20)


if __name__ == "__main__":
    unittest.main()
