"""Past a limit of docs/limits.md comes a refusal that names it, in bounded memory."""

import os
import resource
import subprocess
import unittest

from support import PROGRAM, Case, run

MIB = 1 << 20
SERVE = "serve", "--port", 0, "--duration", 0.001


class Limits(Case):
    def readers(self, name):
        """Each command that reads a file, given that one, with the file's limit."""
        path = self.folder / name / "filters.txt"
        return [
            (["map", path], "256 MiB"), (["lab", path], "1 MiB"), (["bench", "codec", path], "64 MiB"),
            ([*SERVE, "--config", path], "1 MiB"), (["filter", "list", "--state-dir", path.parent], "64 MiB"),
            (["keygen", "--show", path], "4096 bytes"), (["ticket", "show", path], "4096 bytes"),
        ]

    def place(self, name):
        (self.folder / name).mkdir()
        return self.folder / name / "filters.txt"

    def refused(self, *arguments, saying, **options):
        result = run(*arguments, **options)
        self.assertEqual(result.returncode, 2, result.stderr[-2000:])
        self.assertRegex(result.stderr, saying)

    def tearDown(self):
        # The largest limit, and room for a sanitizer. It holds for every process so far.
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024, 480 * MIB)

    def test_a_file_that_is_too_large_or_endless(self):
        with self.place("large").open("wb") as file:
            file.truncate(1 << 34)
        self.place("endless").symlink_to("/dev/zero")
        for name in "large", "endless":
            for arguments, limit in self.readers(name):
                with self.subTest(arguments):
                    self.refused(*arguments, saying=f"filters.txt: it is larger than the limit of {limit}")
        with open("/dev/zero", "rb") as zeros:
            self.refused("move", stdin=zeros, saying="larger than the limit of 64 MiB")
        self.refused("demo", "/dev/zero", saying="not a regular file")

    def test_a_pipe_is_read_unless_it_stays_silent(self):
        os.mkfifo(self.place("silent"))
        self.refused("demo", self.folder / "silent/filters.txt", saying="not a regular file")
        waiting = [self.enterContext(subprocess.Popen([PROGRAM, *map(str, arguments)], stderr=subprocess.PIPE, text=True))
                   for arguments, _ in self.readers("silent")]
        for process in waiting:
            self.addCleanup(process.kill)
        for process in waiting:
            self.assertIn("nothing came from it for 5 seconds", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, 2)
        self.assertIn('gravity = "5"', run(*SERVE, "--config", "/dev/stdin", stdin="set gravity 5").stderr)

    def test_a_short_scenario_cannot_ask_for_much(self):
        crowd = "[[client]]\ncount = 2048\n"
        for text, saying in [
            ("a" + ".a" * 400_000 + " = 1", ":1: .*at most 32 dots"),
            ("1" + '.1."=".1' * 100_000 + " = 1", ":1: .*at most 32 dots"),
            ("a = " + "[" * 100_000, ":1: .*depth"),
            (("a" + ".a" * 32 + " = [\n{ ") * 120 + "a = 1" + " }]" * 120, ":1: unknown key 'a'"),
            (crowd + "outages = [" + "{at_s=1.5,length_ms=1}," * 40_000 + "]", ":3: .*at most 1024 outages"),
            (crowd + 'weapon = "' + "x" * 1_000_000 + '"', ":3: .*512 bytes"),
            (crowd + "".join(f"k{i} = 1\n" for i in range(50_000)), "at most 32 keys"),
            (crowd * 2, ":3: .*at most 2048 clients"),
        ]:
            with self.subTest(saying):
                self.refused("lab", self.write("s.toml", text), saying=saying)

    def test_maps_and_tables(self):
        self.refused("map", self.write("a.map", " " * (32 * MIB + 1)), saying="larger than 32 MiB")
        keys = "".join(f'"key{i}" "value"\n' for i in range(1025))
        self.refused("map", self.write("a.map", "{\n" + keys + "}"), saying="more than 1024 keys")
        header = "msec,pitch,yaw,forward,side,up,buttons\n"
        self.refused("move", stdin=header + "0," * 1025, saying=":2: .*more than 1024 cells")
        self.refused("move", stdin="title\n" * 100 + header, saying="no header row")

    def test_filter_lists(self):
        rules = "".join(f"clients reject 10.{i >> 16}.{i >> 8 & 255}.{i & 255}\n" for i in range(100_001))
        for text, saying in (rules, "at most 100000 rules"), ("\n" * 400_000, "more than 400000 lines"):
            self.write("filters.txt", "tickback filters 1\n" + text)
            self.refused("filter", "list", "--state-dir", self.folder, saying=saying)


if __name__ == "__main__":
    unittest.main()
