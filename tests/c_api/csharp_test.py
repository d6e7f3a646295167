"""Checks examples/csharp under Mono.  Usage: csharp_test.py LIBRARY_FOLDER COMPILER"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parent.parent / "examples" / "csharp"
HEADER = HERE.parent.parent / "include" / "tickback" / "tickback.h"


def run(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def build_and_run(*arguments, words=()):
    """Returns the output with floats computed in single precision, and in double precision as Unity's Mono does."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.exe")
        run("mcs", "-unsafe", "-warnaserror", f"-out:{program}", *arguments, *EXAMPLE.glob("Tickback/*.cs"))
        environment = os.environ | {"LD_LIBRARY_PATH": sys.argv[1]}
        return [run("mono", mode, program, *words, cwd=folder, env=environment) for mode in ("-O=float32", "-O=-float32")]


class CSharp(unittest.TestCase):
    def test_the_binding_is_of_todays_header(self):
        fresh = run(sys.executable, "-B", EXAMPLE / "generate.py", HEADER)
        self.assertTrue(fresh == (EXAMPLE / "Tickback" / "Abi.cs").read_text(), "run examples/csharp/generate.py")

    def test_screen_and_server_agree_without_garbage(self):
        report, in_double = build_and_run(EXAMPLE / "Duel.cs")
        print(report, end="")
        self.assertRegex(report, r"^(\d\d+) hits on screen, \1 on the server; 0 bytes")
        self.assertEqual(report, in_double)

    def test_the_step_gives_the_same_bits_in_either_precision(self):
        single, double = map(str.split, build_and_run("-main:FloatCheck", HERE / "FloatCheck.cs", EXAMPLE / "Duel.cs"))
        self.assertEqual((single[0], double[0]), ("42", "41"), "the two modes must differ, or this proves nothing")
        self.assertEqual(single[1], double[1])

    def test_the_benchmark_gives_a_time(self):
        benchmark = HERE.parent.parent / "bench" / "csharp" / "TimeDuel.cs"
        for milliseconds in build_and_run("-main:TimeDuel", benchmark, EXAMPLE / "Duel.cs", words=("10", "2")):
            self.assertGreater(float(milliseconds), 0)

    def test_each_struct_is_laid_out_as_in_c(self):
        assertions, _ = build_and_run(HERE / "BindingCheck.cs")
        structs = re.findall(r"typedef struct (\w+)", HEADER.read_text())
        self.assertCountEqual(re.findall(r"sizeof\((\w+)\)", assertions), structs)
        run(sys.argv[2], "-fsyntax-only", "-include", HEADER, "-x", "c++", "-", input=assertions)


if __name__ == "__main__":
    if not (shutil.which("mcs") and shutil.which("mono")):
        print("Mono is missing: run scripts/setup --ci")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
