"""A match as its owner and players meet it: bots' seats, names, bans, the log and the rotation."""

import re
import signal
import unittest

from levels_test import cube, spawn
from operator_support import OperatorCase
from support import Process, eventually, run

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ "


class Running(OperatorCase):
    def test_bots_give_their_seats_to_people_and_come_back(self):
        master = self.enterContext(Process("master", "--port", 0, "--duration", 120))
        listing = master.await_line(rf"^{TIME}master listening on (\S+)")[1]
        server = self.serve("--max-players", 3, "--bots", 3, "--rules", "practice", "--master", listing)

        def seats():
            seen = self.summary("query", server.address)
            return seen["clients"], seen["bots"]

        for _ in range(3):
            server.await_line("player joined")
        self.assertEqual(seats(), (3, 3))
        self.assertRegex(run("query", server.address).stdout, r"clients +3/3\nbots +3\n")
        eventually(lambda: "0/3 +3 bots" in run("query", listing).stdout)

        visitors = self.bot(server, "--name", "Visitor", "--count", 2)
        for _ in range(2):
            server.await_line("player joined.*Visitor")
        self.assertEqual(seats(), (3, 1))
        visitors.process.send_signal(signal.SIGINT)
        self.assertEqual(visitors.finish(), 0, visitors.log)
        for _ in range(2):
            server.await_line('player joined.*"Bot [123]"')
        self.assertEqual(seats(), (3, 3))
        self.assertNotIn("player refused", server.log)

    def test_twins_are_told_apart_and_one_is_banned_alone(self):
        server = self.serve()
        elder, younger, blank = (self.join(server, "--name", name) for name in ("Twin", "Twin", "\u3164"))
        names = ["Twin", "Twin(2)", "Player 3"]
        self.assertEqual([player["name"] for player in self.summary("query", server.address)["players"]], names)
        self.assertEqual(re.findall(r'player joined.* name="?(.*?)"? address', server.log), names)

        self.assertRegex(server.rcon("ban Twin(2) 1h"), r'not banned, since it is shared with "Twin", "Player 3".*\nremoved "Twin\(2\)"\n')
        self.assert_ends(younger, "banned until")
        self.assertEqual(re.findall(r'playing.*"(.*)"', server.rcon("status")), ["Twin", "Player 3"])
        self.assertIn('removed "Twin", "Player 3"\n', server.rcon("ban 127.0.0.1"))
        for bot in elder, blank:
            self.assert_ends(bot, "banned")

    def test_each_line_of_the_log_has_the_time(self):
        server = self.serve()
        server.type("status")
        server.await_line("players +0 of")
        server.stop()
        for line in server.log.splitlines():
            self.assertRegex(line, "^" + TIME)

    def test_a_broken_map_in_the_rotation_stops_the_start(self):
        broken, tomb = self.write("broken.map", "{\n{"), self.write("tomb.map", cube(-99, 99) + spawn("0 0 0"))
        for rotation, saying in (f"foundry {broken} {tomb}", r"broken\.map:2: .*tomb\.map: "), ("foundry gone.map", r"gone\.map"):
            refused = run("serve", "--port", 0, "--duration", 0.1, "--set", f"map_rotation={rotation}")
            self.assertEqual(refused.returncode, 2)
            self.assertRegex(refused.stderr, "map_rotation: .*" + saying)
            self.assertNotIn("listening", refused.stderr)

    def test_a_running_server_refuses_a_broken_rotation_and_warns_once_of_each_map(self):
        one, two = (self.write(name, cube(-99, 99) + spawn("0 0 123") + spawn("0 0 0")) for name in ("one.map", "two.map"))
        server = self.serve("--set", f"map_rotation=foundry {one}", "--set", "intermission=0")
        self.assertIn("one.map: a player who spawns", server.log)
        refused = server.try_rcon("set", "map_rotation", two, self.write("broken.map", "{\n{"))
        self.assertRegex(refused.stderr, r"map_rotation stays as it was: .*broken\.map:2: ")
        self.assertEqual(server.rcon("get map_rotation"), f'map_rotation = "foundry {one}"\n')

        server.rcon("set", "map_rotation", one, two)
        server.rcon("set time_limit 0.002")
        for name in "one", "two", "one", "two":
            server.await_line(f"the map is {name}")
        self.assertEqual(re.findall(r"(\w+)\.map: a player who spawns", server.log), ["one", "two"])


if __name__ == "__main__":
    unittest.main()
