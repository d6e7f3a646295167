"""The API reference builds without a warning, and has the headers' comments in it."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from markdown import ROOT


class Reference(unittest.TestCase):
    def test_it_covers_every_public_header_and_no_private_member(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([ROOT / "scripts/reference", folder], check=True)
            files = Path(folder, "files.html").read_text()
            server = Path(folder, "classtb_1_1Server.html").read_text()
        for header in (ROOT / "include/tickback").iterdir():
            self.assertIn(f">{header.name}<", files)
        self.assertIn("Runs the ticks that are due.", server)
        self.assertNotIn("next_turn", server)

    def test_its_page_names_every_header(self):
        page = (ROOT / "docs/building.md").read_text()
        headers = (header.name for header in (ROOT / "include/tickback").iterdir())
        self.assertEqual([name for name in headers if f"`{name}`" not in page], [])


if __name__ == "__main__":
    if not shutil.which("doxygen"):
        sys.exit(77)
    unittest.main()
