"""The examples as they were at the last release still build against the installed package."""

import shutil
import unittest

from support import ROOT, build_project, install, new_folder, run

FROZEN = ROOT / "tests/frozen"


class Frozen(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = install()

    def test_each_example_builds(self):
        examples = [project.parent for project in FROZEN.glob("*/CMakeLists.txt")]
        self.assertLessEqual({"c", "hello", "racer", "tactical", "tutorial"}, {example.name for example in examples})
        for example in examples:
            with self.subTest(example.name):
                build_project(example, CMAKE_PREFIX_PATH=self.prefix, CMAKE_UNITY_BUILD="ON")

    @unittest.skipUnless(shutil.which("mcs"), "Mono is missing; scripts/setup --ci installs it")
    def test_the_csharp_binding_plays_with_todays_library(self):
        program = new_folder() / "duel.exe"
        (library,) = self.prefix.glob("lib/**/libtickback_c.so")
        run("mcs", "-unsafe", f"-out:{program}", *FROZEN.glob("csharp/**/*.cs"))
        report = run("mono", program, cwd=program.parent, env={"LD_LIBRARY_PATH": str(library.parent)})
        self.assertRegex(report, r"^(\d\d+) hits on screen, \1 on the server")


if __name__ == "__main__":
    unittest.main()
