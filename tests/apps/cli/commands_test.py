"""Each command's ordinary use."""

import json
import math
import re
import signal
import socket
import time
import unittest

from support import ROOT, Case, Server, run

LAB_KEYS = """players shots screen_hits disagreements max_view_error shots_clamped shots_corrected shots_cancelled
corrections commands_sent commands_run commands_starved remote_error_mean remote_error_p95 down_bytes_per_client_s
added_delay_ms up_bytes_per_client_s largest_datagram disconnects state_hash""".split()


class Commands(Case):
    def test_lab_prints_every_key_and_writes_a_log_and_a_page(self):
        page, log = self.folder / "report.html", self.write("shots.jsonl", "from an earlier run\n")
        summary = self.summary("lab", "--players", 6, "--duration", 8, "--ping", 100, "--rules", "practice",
                               "--snapshot-rate", 20, "--fps", 60, "--html", page, "--shot-log", log)
        self.assertLessEqual(set(LAB_KEYS), summary.keys())
        self.assertEqual(summary["players"], 6)
        self.assertTrue(20 < summary["remote_error_mean"] < summary["remote_error_p95"] < 100, summary)

        rays = [json.loads(line) for line in log.read_text().splitlines()]
        self.assertEqual(len(rays), 2 * summary["shots"])
        self.assertEqual(set(rays[0]), {"side", "player", "shot", "origin", "direction", "targets", "hit"})

        html = page.read_text()
        self.assertEqual(re.findall(r"<h3>(exact|classic|off)</h3>", html), ["exact", "classic", "off"])
        self.assertIn("player.origin", html)
        self.assertIn('<circle class="robbed"', html)
        self.assertNotRegex(html, r"src=|href=|<script")

    def test_lab_plays_the_example_scenario_and_flags_override_it(self):
        scenario = ROOT / "examples/scenarios/rough_evening.toml"
        first = self.summary("lab", scenario, "--duration", 6)
        self.assertEqual(self.summary("lab", scenario, "--duration", 6), first)
        self.assertEqual(self.summary("lab", scenario, "--duration", 3, "--players", 2)["players"], 2)

    def test_lab_checks_the_step_and_plays_the_same_match(self):
        lab, page = ("lab", "--players", 3, "--duration", 3), self.folder / "report.html"
        checked = self.summary(*lab, "--check-steps", "--html", page)
        steps = checked.pop("steps_checked")
        self.assertGreaterEqual(steps, checked["commands_run"])
        self.assertEqual(checked.pop("step_faults"), [])
        self.assertEqual(checked, self.summary(*lab))
        self.assertIn(f"{steps} steps were run again, and compared. No fault was found.", page.read_text())

    def test_a_lab_that_nobody_got_into_is_a_failure(self):
        self.assertEqual(run("lab", "--duration", 2, "--loss", 100).returncode, 1)

    def test_set_reaches_both_ends(self):
        lab = "lab", "--players", 2, "--duration", 3, "--rules", "practice", "--ping", 50
        light = self.summary(*lab, "--set", "gravity=100", "--set", "top_speed=400")
        self.assertNotEqual(light["state_hash"], self.summary(*lab)["state_hash"])
        self.assertEqual(light["corrections"], 0)
        self.assertRegex(run("settings").stdout, r"max_rewind_ms +500")

    def test_move_follows_a_reference_case(self):
        case = ROOT / "tests/gameplay/movement/cases/04_bunny_hop"
        start = "--start={x},{y},{z}".format(**json.loads((case / "case.json").read_text())["start"])
        result = run("move", "--movement", "quake", "--map", case.parent / "course.map", start,
                     stdin=(case / "commands.csv").read_text())
        ours, theirs = (text.splitlines() for text in (result.stdout, (case / "expected.csv").read_text()))
        self.assertEqual((ours[0], len(ours)), (theirs[0], len(theirs)))
        for got, expected in zip(ours[-1].split(","), theirs[-1].split(",")):
            self.assertAlmostEqual(float(got), float(expected), delta=0.05)

    def test_move_runs_doom_on_a_wad_and_blitz_on_either_kind_of_map(self):
        case = ROOT / "tests/gameplay/movement/doom/cases/11_ice"
        about = json.loads((case / "case.json").read_text())
        wad = "--map", case.parent / about["wad"], "--level", about["map"]
        start = "--start={x},{y},{z},{yaw_degrees}".format(**about["start"])
        ice = "ice_move_factor={ice_move_factor}".format(**about["overrides"])
        ours = run("move", "--movement", "doom", *wad, start, "--set", ice, stdin=(case / "commands.csv").read_text())
        for got, expected in zip(*(text.splitlines()[-1].split(",") for text in (ours.stdout, (case / "expected.csv").read_text()))):
            self.assertAlmostEqual(float(got), float(expected), delta=about["tolerance"]["xy"])

        for place in wad, ():
            result = run("move", "--movement", "blitz", *place, stdin="msec,forward,turn,jump\n100,0,0,0\n100,1,0,0\n")
            header, before, after = (line.split(",") for line in result.stdout.splitlines())
            self.assertEqual(header, ["x", "y", "z", "yaw_degrees"])
            self.assertAlmostEqual(math.dist([*map(float, before[:2])], [*map(float, after[:2])]), 22.4, delta=0.01)

    def test_map_checks_the_built_in_map(self):
        report = self.summary("map", ROOT / "apps/arena/level/maps/foundry.map")
        self.assertEqual((report["spawns"], report["spawns_blocked"], report["warnings"]), (16, 0, []))

    def test_serve_hosts_its_own_bots_counts_junk_and_ends_cleanly_on_an_interrupt(self):
        with Server("--bots", 3) as server, socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as junk:
            for size in range(0, 2000, 20):
                junk.sendto(b"\x07" * size, ("127.0.0.1", int(server.address.split(":")[1])))
            for _ in range(3):
                self.assertIn("joined", server.process.stderr.readline())
            time.sleep(0.5)
            summary = server.stop(signal.SIGINT)
        self.assertEqual((summary["players"], summary["disconnects"]), (3, 0))
        self.assertGreater(summary["commands_run"], 0)
        self.assertGreaterEqual(summary["datagrams_dropped"], 100)
        self.assertLessEqual(summary["largest_datagram"], 1200)

    def test_bench_server_measures_both(self):
        summary = self.summary("bench", "server", "--players", 4, "--duration", 1)
        self.assertEqual(summary["players"], 4)
        self.assertAlmostEqual(summary["ratio"], summary["tick_us"] / summary["floor_us"])

    def test_a_server_withholds_hidden_enemies_unless_told_not_to(self):
        for flags, value in ([], "true"), (["--set", "cull_hidden=off"], "false"):
            with Server(*flags) as server:
                server.type("cull_hidden")
                self.assertEqual(server.await_line(r"cull_hidden\W+(\w+)")[1], value)

    def test_the_readme_quotes_the_example_as_it_is(self):
        self.assertIn((ROOT / "examples/hello/hello.cpp").read_text(), (ROOT / "README.md").read_text())


if __name__ == "__main__":
    unittest.main()
