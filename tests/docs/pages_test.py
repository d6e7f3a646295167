"""Holds the manual to the code: each block is an excerpt of a source that is compiled, and each link leads somewhere."""

import functools
import re
import unittest

from markdown import ROOT, anchors_in, blocks_in, links_in

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])

# scripts/lint fails for a C or C++ file in the first three that nothing compiles. The others have builds of their own.
FOLDERS = "examples", "tests", "apps", "adapters", "bindings"
SUFFIXES = {"cpp": (".cpp", ".hpp"), "c": (".c", ".h"), "csharp": (".cs",), "ts": (".ts",), "js": (".mjs",)}
NOT_COMPILED = {"sh", "cmake", "json", "nginx", "toml", "yaml"}

TOKEN = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|[\w']+|\S""")
STATEMENT = re.compile(r"; *(//.*)?$|^#include", re.MULTILINE)
ELLIPSIS = re.compile(r"^ *(?:// \.\.\.|/\* \.\.\. \*/) *$", re.MULTILINE)


def tokens_of(code):
    """One to a line, without comments."""
    return "".join(f"\n{token}\n" for token in TOKEN.findall(code) if not token.startswith(("//", "/*")))


def is_excerpt(block, source_tokens):
    at = 0
    for piece in map(tokens_of, ELLIPSIS.split(block)):
        at = source_tokens.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return True


@functools.cache
def sources_in(language):
    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))
    return [tokens_of(path.read_text()) for path in paths if path.suffix in SUFFIXES[language]]


def objection_to(block):
    if block.language in ("", "text"):
        return "this looks like code, so name its language" if STATEMENT.search(block.text) else None
    if block.language in NOT_COMPILED:
        return None
    if block.language not in SUFFIXES:
        return f"mark the block as one of {', '.join(sorted({*SUFFIXES, *NOT_COMPILED}))}"
    if not any(is_excerpt(block.text, source) for source in sources_in(block.language)):
        return "no compiled file has this code; see CONTRIBUTING.md"
    return None


def is_broken(page, path, anchor):
    target = page.parent / path if path else page
    if not target.exists():
        return True
    return bool(anchor) and anchor not in anchors_in(target.read_text())


class Pages(unittest.TestCase):
    def assert_none(self, problems):
        self.assertFalse(problems, "\n" + "\n".join(problems))

    def test_all_code_is_compiled(self):
        blocks = [(page.relative_to(ROOT), block) for page in PAGES for block in blocks_in(page.read_text())]
        self.assertGreater(sum(block.language == "cpp" for _, block in blocks), 20)
        self.assert_none([f"{page}:{block.line}: {why}" for page, block in blocks if (why := objection_to(block))])

    def test_every_link_leads_somewhere(self):
        links = [(page, *link) for page in PAGES for link in links_in(page.read_text())]
        self.assertGreater(len(links), len(PAGES))
        self.assert_none([f"{link[0].relative_to(ROOT)}: {link[1]}#{link[2]}" for link in links if is_broken(*link)])

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / path for path, _ in links_in((ROOT / "README.md").read_text())}
        self.assert_none([page.name for page in ROOT.glob("docs/*.md") if page not in listed])

    def test_ci_runs_the_readmes_commands_as_they_are_written(self):
        first = blocks_in((ROOT / "README.md").read_text())[0]
        commands = [line.split("#")[0].strip() for line in first.text.splitlines()]
        self.assertEqual(len(commands), 2)
        for command in commands:
            self.assertRegex((ROOT / ".ci/run").read_text(), rf"(?m)^stage .* {re.escape(command)}$")

    def test_code_cannot_pass_under_another_name(self):
        for language in "cpp", "c", "c++", "text", "":
            (block,) = blocks_in(f"Words.\n\n```{language}\nno_such_function(1);\n```\n")
            self.assertIsNotNone(objection_to(block), language)

    def test_an_excerpt_may_differ_only_in_spacing_comments_and_marked_gaps(self):
        source = tokens_of('int first = 1;  // One.\nsay("a // b");\nint last = 3;')
        for block in "int  first=1; // Other words.", "int first = 1;\n  // ...\nint last = 3;":
            self.assertTrue(is_excerpt(block, source), block)
        for block in ("int first = 2;", "irst = 1;", 'say("a // c");', "int first = 1;\nint last = 3;",
                      "int last = 3;\n// ...\nint first = 1;"):
            self.assertFalse(is_excerpt(block, source), block)


if __name__ == "__main__":
    unittest.main()
