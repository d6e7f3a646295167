"""Plays the real window under Xvfb against real servers, and checks what those record."""

import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from desktop import Desktop, Program, Window, json_lines, wait_for

if not (os.environ["TICKBACK_ARENA"] and shutil.which("Xvfb") and shutil.which("xdotool")):
    print("this needs tickback-arena, Xvfb and xdotool")
    sys.exit(1 if os.environ.get("CI") == "true" else 77)

DEGREES_A_COUNT = 0.022 * 2.5
FIRST_ROW = (220, 121)  # of the list of servers, on a screen of 640 by 360
ACCEPT_KEY = (472, 311)  # the button that accepts a new key, with two pixels to a unit
ADDRESS_FIELD = (260, 200)  # in the menu, during a match
STAND_IN_SERVER = """#!{python}
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, endings := [signal.SIGINT, signal.SIGTERM])
with open("{notes}", "a", buffering=1) as notes:
    print(*sys.argv, file=notes)
    print(signal.Signals(signal.sigtimedwait(endings, 120).si_signo).name, file=notes)
"""
WATCHED = {"LD_PRELOAD": os.environ["TICKBACK_PRELOADS"], "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0"}


def brush(low, high):
    def face(at, u, v):
        points = (at, [c + (i == u) for i, c in enumerate(at)], [c + (i == v) for i, c in enumerate(at)])
        return " ".join("( {} {} {} )".format(*point) for point in points) + " wall 0 0 0 1 1\n"

    return "{\n" + "".join(face(low, i, (i + 1) % 3) + face(high, (i + 1) % 3, i) for i in range(3)) + "}\n"


def corridor():
    """Too narrow and too low to dodge in."""
    walls = [((-400, -20, -16), (400, 20, 0)), ((-400, -20, 64), (400, 20, 80))]
    walls += [((-400, y, 0), (400, y + 16, 64)) for y in (-36, 20)] + [((x, -20, 0), (x + 16, 20, 64)) for x in (-416, 400)]
    spawn = '{{\n"classname" "info_player_deathmatch"\n"origin" "{} 0 24"\n"angle" "{}"\n}}\n'
    world = '{\n"classname" "worldspawn"\n' + "".join(brush(*wall) for wall in walls) + "}\n"
    return world + spawn.format(-300, 0) + spawn.format(300, 180)


def players_in(frame):
    return {player["id"]: player["position"] for player in frame["players"]}


def is_alive(frame):
    return frame["player"] in players_in(frame)


class Played(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.map = self.folder / "corridor.map"
        self.map.write_text(corridor())
        self.desktop = Desktop(self.folder)
        self.addCleanup(self.desktop.server.end)

    def tickback(self, command, *arguments):
        program = Program([os.environ["TICKBACK"], command, *arguments], self.folder / f"{command}.log", env=self.desktop.environment)
        self.addCleanup(program.end)
        return program

    def listener(self, command, *arguments):
        program = self.tickback(command, "--port", 0, *arguments)
        program.address = wait_for(lambda: re.search(r"listening on (\S+)\s", program.log()), command)[1]
        return program

    def window(self, *arguments, **environment):
        window = Window(self.desktop, self.folder, *arguments, **environment)
        self.addCleanup(window.end)
        window.focus()
        return window

    def click(self, place):
        self.desktop.do("mousemove", *place, "sleep", 0.2, "click", 1, "sleep", 0.3)

    def click_until_joined(self, window, place):
        window.wait_for(lambda: self.click(place) or window.frames(), "the match")

    def aim_at_rival(self, frame):
        rivals = [position for player, position in players_in(frame).items() if player != frame["player"]]
        if not rivals:
            return
        x, y, z = (to - start for to, start in zip(rivals[0], frame["eye"]))
        right = (frame["yaw"] - math.degrees(math.atan2(y, x)) + 180) % 360 - 180
        down = math.degrees(math.atan2(-z, math.hypot(x, y))) - frame["pitch"]
        self.desktop.do("mousemove_relative", "--", round(right / DEGREES_A_COUNT), round(down / DEGREES_A_COUNT))

    def test_a_player_at_150_ms_moves_fires_kills_a_bot_and_chats(self):
        shot_log = self.folder / "shots.jsonl"
        server = self.listener("serve", "--map", self.map, "--shot-log", shot_log, "--duration", 240)
        window = self.window(server.address, "--ping", 150, "--name", "Ada %s##")
        start = window.next_frame(is_alive, "the spawn")
        self.desktop.do("keydown", "w")
        window.next_frame(lambda frame: math.dist(frame["eye"], start["eye"]) > 100, "the walk")
        self.desktop.do("keyup", "w", "mousemove_relative", 400, 0)
        window.next_frame(lambda frame: abs((start["yaw"] - frame["yaw"]) % 360 - 400 * DEGREES_A_COUNT) < 0.1, "the turn")
        self.desktop.do("click", 1)

        window.enter("t", 'gg 100% "%n" ##1')
        window.wait_for(lambda: re.search(r"Ada %s##: gg 100% \\?\"%n\\?\" ##1", server.log()), "the chat")

        self.tickback("bot", server.address, "--weapon", "laser", "--duration", 240)
        window.next_frame(lambda frame: len(frame["players"]) == 2, "the bot")
        self.desktop.do("key", 3, "mousedown", 1)

        def has_killed():
            self.aim_at_rival(window.next_frame(lambda frame: frame["player"] == start["player"]))
            return re.search(r"Ada %s## killed .* \(lightning\)", server.log())

        window.wait_for(has_killed, "the kill")
        self.assertEqual(window.end(), 0, window.log())
        self.assertEqual(server.end(), 0, server.log())

        shots = [shot for shot in json_lines(shot_log) if shot["player"] == start["player"]]
        self.assertGreater(math.dist(shots[0]["origin"], start["eye"]), 100)
        heading = math.degrees(math.atan2(shots[0]["direction"][1], shots[0]["direction"][0]))
        self.assertAlmostEqual((start["yaw"] - heading) % 360, 400 * DEGREES_A_COUNT, delta=1)
        hits = [shot for shot in shots if shot["hit"] is not None]
        self.assertGreaterEqual(len(hits), 10)
        # Each was tested against a place where the window had drawn the bot, to the last bit.
        drawn = [player for frame in window.frames() for player in frame["players"]]
        self.assertEqual([shot for shot in hits if not shot.get("clamped") and shot["targets"][0] not in drawn], [])

    def test_a_local_game_runs_without_audio_and_keeps_its_settings(self):
        window = self.window("--map", self.map, "--bots", 1, "--rules", "practice", SDL_AUDIODRIVER="none")
        window.next_frame(lambda frame: len(frame["players"]) == 2, "the bot")
        self.assertIn("no audio device", window.log())
        window.press("F1", "grave")
        for line in ("set fov 80", "set key.crouch J", "set show_hitboxes on", "set show_reckoning on"):
            self.desktop.do("type", "--delay", 2, line + "\r")
        window.next_frame(lambda frame: frame["fov"] == 80, "the new field of view")
        self.desktop.do("type", "quit\r")
        self.assertEqual(window.wait(60), 0, window.log())

        window = self.window("--map", self.map, "--bots", 0)
        start = window.next_frame(is_alive, "the spawn")
        self.assertEqual(start["fov"], 80)
        self.desktop.do("keydown", "j")
        window.next_frame(lambda frame: frame["eye"][2] < start["eye"][2] - 10, "a crouch by the new key")

    def test_a_death_is_shown_as_the_killer_saw_it_and_the_demo_as_anyone_did(self):
        demo = self.folder / "match.tbd"
        server = self.listener("serve", "--map", self.map, "--record", demo, "--duration", 240)
        window = self.window(server.address)
        me = window.next_frame(is_alive, "the spawn")["player"]
        self.tickback("bot", server.address, "--weapon", "lightning", "--duration", 240)
        killer = window.next_frame(lambda frame: frame["player"] != me and is_alive(frame), "the killcam")["player"]
        self.desktop.do("key", "space")
        window.next_frame(lambda frame: frame["player"] == me, "the game")
        window.end()
        self.assertEqual(server.end(), 0, server.log())

        def follows(player):
            return lambda frame: frame["player"] == player and len(frame["players"]) == 2

        window = self.window("--demo", demo)
        self.desktop.do("key", "Up")
        window.wait_for(lambda: any(map(follows(me), window.frames())), "both players in the demo")
        self.desktop.do("key", "space")
        paused = window.next_frame(lambda frame: frame == window.frames()[-2], "the pause")
        self.desktop.do("key", "n")
        window.next_frame(lambda frame: frame["player"] == killer and frame["eye"] != paused["eye"], "the other's view")
        window.enter("grave", "seek 0")
        window.next_frame(lambda frame: killer not in players_in(frame), "the time before the bot came")

    def test_a_server_is_picked_from_a_masters_list(self):
        master = self.listener("master")
        server = self.listener("serve", "--map", self.map, "--master", master.address, "--duration", 240)
        wait_for(lambda: "servers listed: 1" in master.log(), "the listing")
        window = self.window("--master", master.address, "--name", "Browser")
        self.click_until_joined(window, FIRST_ROW)
        self.assertIn("Browser", server.log())

    def test_a_changed_key_is_asked_about_on_a_high_dpi_display(self):
        server = self.listener("serve", "--map", self.map, "--duration", 240)
        key = re.search(r"server key (\w+)", server.log())[1]
        name = server.address.replace("127.0.0.1", "server.test")
        known = self.folder / "known_servers.txt"
        flags = (name, "--state-dir", self.folder, "--name")
        setting = WATCHED | {"TICKBACK_TEST_ADDRESSES": "127.0.0.3 127.0.0.1", "TICKBACK_TEST_DENSITY": "2"}
        window = self.window(*flags, "First", **setting)
        window.next_frame()
        self.assertIn("high DPI", window.log())
        window.end()
        self.assertIn(f"{name} {key}", known.read_text())

        known.write_text(known.read_text().replace(key, "ab" * 32))
        window = self.window(*flags, "Second", **setting)
        window.wait_for(lambda: "key has changed" in window.log(), "the question")
        self.assertNotIn("Second", server.log())
        self.assertNotIn(key, known.read_text())
        self.click_until_joined(window, ACCEPT_KEY)
        self.assertIn("Second", server.log())
        window.wait_for(lambda: key in known.read_text(), "the new key in the file")

    def test_a_wrong_password_is_asked_for_again(self):
        server = self.listener("serve", "--map", self.map, "--duration", 240, "--set", "password=sesame")
        window = self.window(server.address, "--password", "guess", **WATCHED)
        window.wait_for(lambda: "wrong password" in window.log() and "text input on" in window.log(), "the question")
        window.focus()
        window.desktop.do("key", "--delay", "100", *"sesame", "Return")
        window.wait_for(lambda: "player joined" in server.log(), "the player")
        self.assertNotIn("sesame", window.log() + server.log())

    def test_text_input_is_on_only_while_typing(self):
        window = self.window("--map", self.map, "--bots", 0, **WATCHED)

        def states():
            return re.findall(r"text input (\w+)", window.log())

        window.next_frame()
        self.assertEqual(states(), ["off"])
        for key in ("t", "Escape", "grave", "grave", "Escape"):
            window.press(key)
        self.assertEqual(states(), ["off", "on", "off", "on", "off"])
        window.wait_for(lambda: self.click(ADDRESS_FIELD) or states()[-1] == "on", "the field for an address")
        window.press("Escape")
        self.assertEqual(states()[-1], "off")

    def test_the_local_server_gets_the_last_of_each_flag_and_ends_by_sigint(self):
        program = shutil.copy(os.environ["TICKBACK_ARENA"], self.folder)
        notes, stand_in = self.folder / "notes", self.folder / "tickback"
        stand_in.write_text(STAND_IN_SERVER.format(python=sys.executable, notes=notes))
        stand_in.chmod(0o755)
        flags = ("--size", "640x360", "--size", "320x180", "--bots", 1, "--bots", 2, "--set", "a=1", "--set", "b=2")
        for how in (signal.SIGTERM, signal.SIGKILL):
            notes.write_text("")
            window = Program([program, *flags], self.folder / "window.log", env=self.desktop.environment)
            self.addCleanup(window.end)
            wait_for(lambda: notes.read_text() or window.poll(), "the server")
            self.assertIn("--set=frag_limit=20 --bots=2 --set=a=1 --set=b=2", notes.read_text(), window.log())
            window.send_signal(how)
            self.assertEqual(wait_for(lambda: re.search(r"SIG\w+", notes.read_text()), "the signal")[0], "SIGINT")

    def test_what_cannot_begin_says_why(self):
        headless = {name: value for name, value in self.desktop.environment.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"}
        for arguments, environment, status, cause in (
            ([], headless | {"XDG_RUNTIME_DIR": str(self.folder)}, 1, "no display"),
            (["--ping", "nan"], headless, 2, "--ping"),
            (["--ticket", "missing.ticket"], headless, 2, "missing.ticket"),
            (["--state-dir", self.folder / "mistyped"], headless, 2, "no such state folder"),
            (["--demo", self.map], self.desktop.environment, 2, "corridor.map"),
            (["--map", "missing.map", "--size", "320x180"], self.desktop.environment, 2, "missing.map"),
        ):
            result = subprocess.run([os.environ["TICKBACK_ARENA"], *arguments], env=environment, capture_output=True, text=True, timeout=60)
            self.assertEqual(result.returncode, status, result.stderr)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
