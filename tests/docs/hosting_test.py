"""The server of docs/how-to/hosting.md reads its config, and answers a query."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HOST, TICKBACK = sys.argv[1:]


class Hosting(unittest.TestCase):
    def test_a_query_shows_the_name_from_the_config(self):
        with tempfile.TemporaryDirectory() as folder:
            config = Path(folder, "server.cfg")
            config.write_text('hostname "My server"\nmax_clients 8\n')
            with subprocess.Popen([HOST, "127.0.0.1:0", config], stderr=subprocess.PIPE, text=True) as server:
                try:
                    address = next(found[1] for line in server.stderr if (found := re.search(r"listening on (\S+)", line)))
                    answer = subprocess.check_output([TICKBACK, "query", address, "--game", "how-to"], text=True, timeout=30)
                    self.assertIn("My server", answer)
                finally:
                    server.kill()


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
