"""Plays examples/c over loopback.  Usage: c_example_test.py SERVER CLIENT"""

import re
import subprocess
import sys


def play(server_program, client_program):
    """Returns what the server and the client printed."""
    with subprocess.Popen([server_program, "127.0.0.1:0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().removeprefix("Listening on ").strip()
            client = subprocess.run([client_program, address], stdout=subprocess.PIPE, text=True, timeout=60, check=True)
            return server.communicate(timeout=20)[0], client.stdout
        finally:
            server.kill()


def main():
    for _ in range(3):
        server, client = play(*sys.argv[1:])
        print(server + client, end="")
        judged, by_rewinding, late = map(int, re.findall(r"\d+", server))
        seen, confirmed = map(int, re.findall(r"\d+", client))
        if seen == confirmed == judged >= 6 and by_rewinding > 0:
            return 0
        if late == 0:  # Only a machine so busy that it held up commands excuses a difference.
            break
    return "The screen and the server disagree"


if __name__ == "__main__":
    sys.exit(main())
