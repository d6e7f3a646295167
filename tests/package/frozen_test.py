"""The examples as they were at the last release still build against the installed package."""

import unittest

from support import ROOT, build_project, install


class Frozen(unittest.TestCase):
    def test_each_example_builds(self):
        prefix = install()
        examples = [path for path in (ROOT / "tests/frozen").iterdir() if path.is_dir()]
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example.name):
                build_project(example, CMAKE_PREFIX_PATH=prefix, CMAKE_UNITY_BUILD="ON")


if __name__ == "__main__":
    unittest.main()
