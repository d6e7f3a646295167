"""Each public header compiles alone, and can be included twice."""

import unittest

from support import CXX, HEADERS, ROOT, run

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-fsyntax-only", f"-I{ROOT / 'include'}")
LANGUAGES = {
    ".h": [("-xc", "-std=c99"), ("-xc++", "-std=c++11")],
    ".hpp": [("-xc++", "-std=c++20", "-fno-exceptions", "-fno-rtti")],
}


class Headers(unittest.TestCase):
    def test_each_alone(self):
        for header in HEADERS:
            for language in LANGUAGES[header.suffix]:
                with self.subTest(header.name):
                    run(CXX, *STRICT, *language, "-", input=f"#include <tickback/{header.name}>\n" * 2)


if __name__ == "__main__":
    unittest.main()
