"""`tickback serve` beside a stand-in for the Agones sidecar, written from the description of its REST API."""

import http.server
import json
import os
import signal
import threading
import unittest

from operator_support import OperatorCase
from support import eventually


class Sidecar(http.server.HTTPServer):
    """It fails its first call to /ready, as one that is still starting would."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Sidecar.Handler)
        self.calls, self.players = [], []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            call = f"{self.command} {self.path}"
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if call == "POST /v1beta1/lists/players:addValue":
                self.server.players.append(body["value"])
            if call == "POST /v1beta1/lists/players:removeValue":
                self.server.players.remove(body["value"])
            starting = call == "POST /ready" and call not in self.server.calls
            self.server.calls.append(call)
            self.send_response(503 if starting else 200)
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

        def log_message(self, *_):
            pass


class Fleet(OperatorCase):
    def setUp(self):
        super().setUp()
        self.sidecar = self.enterContext(Sidecar())
        threading.Thread(target=self.sidecar.serve_forever, args=[0.05]).start()
        self.addCleanup(self.sidecar.shutdown)

    def test_ready_health_players_and_a_drain(self):
        key = self.folder / "player.key"
        player = self.summary("keygen", key)["public_key"]
        server = self.serve("--set", "drain_s=100", env={**os.environ, "AGONES_SDK_HTTP_PORT": str(self.sidecar.server_port)})
        bot = self.join(server, "--key", key)
        self.join(server)
        eventually(lambda: len(self.sidecar.players) == 2)
        server.rcon("kick 1")
        eventually(lambda: self.sidecar.players == [player] and self.sidecar.calls.count("POST /health") >= 2)

        server.process.terminate()
        server.await_line("draining")
        self.assert_ends(self.bot(server), "about to stop")
        self.assertIn("playing", server.rcon("status"))
        self.assertNotIn("POST /shutdown", self.sidecar.calls)
        bot.process.send_signal(signal.SIGINT)
        self.assertEqual((bot.finish(), server.finish()), (0, 0))
        self.assertEqual((self.sidecar.calls.count("POST /ready"), self.sidecar.calls[-1]), (2, "POST /shutdown"))

    def test_a_drain_has_a_limit(self):
        server = self.serve("--agones-port", self.sidecar.server_port, "--set", "drain_s=1")
        bot = self.join(server)
        server.stop()
        self.assertEqual(bot.finish(), 0)
        self.assertIn("the server shut down", bot.log)


if __name__ == "__main__":
    unittest.main()
