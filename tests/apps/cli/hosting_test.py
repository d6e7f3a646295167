"""`tickback serve` as an operator meets it: config, console, bans, tickets and logs."""

import json
import os
import re
import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path

from operator_support import AWKWARD_NAME, PASSWORD, OperatorCase
from support import ROOT, Process, Server, eventually, run, warnings_in


def sockets_of(server):
    """Other descriptors come and go, such as a sanitizer's pipes."""
    return sum(descriptor.is_socket() for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir())


class Configuring(OperatorCase):
    def test_flags_win_over_the_config_and_the_console_over_both(self):
        self.write("more.cfg", "set motd 'tis a fine day // a comment\nset sv_lan 0\nset state_dir here\n")
        config = self.write("server.cfg", 'set hostname "From file"\nset max_players 5\nset gravity 300\nexec more.cfg\n')
        server = self.serve("--config", config, "--max-players", 7, "--set", "gravity=400")
        self.assertRegex(server.log, r'warning: .*no effect file=\S+ names="sv_lan state_dir" use_flags=--state-dir\n')
        self.assertRegex(server.rcon("status"), r'(?s)"From file".*built \d{4}-\d\d-\d\dT.*players +0 of 7')
        self.assertEqual(server.rcon("get motd"), "motd = \"'tis a fine day\"\n")
        self.assertEqual(server.rcon("get gravity"), 'gravity = "400"\n')
        self.assertEqual(server.rcon("set", "gravity", "500"), 'gravity = "500"\n')
        self.assertIn("at restart", server.rcon("set tick_rate 64"))
        self.assertIn("at the next map", server.rcon("set movement doom"))
        server.rcon("set max_rewind_ms 100")
        self.assertIn("32 ticks a second", server.rcon("status"))

    def test_quotes_that_stay_in_a_value_are_warned_of(self):
        config = self.write("q.cfg", "set hostname \u201cFriday\u201d\nset motd 'Good day'\nset gravity \"5\"\n"
                                     "set hostname \u2018Friday\u2019\nset motd \u00abSalut\u00bb\n")
        self.assertEqual(re.findall(r"quotes are part.* name=(\w+)", self.serve("--config", config).log), ["hostname", "motd"] * 2)

    def test_every_flag_is_acknowledged(self):
        (self.folder / "page").mkdir()
        values = {
            "--config": ROOT / "deploy/server.cfg", "--bind": "127.0.0.1", "--port": 0, "--max-players": 4, "--bots": 0,
            "--state-dir": self.folder / "state", "--rcon-port": 0, "--rcon-bind": "127.0.0.1", "--metrics-port": 0,
            "--metrics-bind": "127.0.0.1", "--log-format": "json", "--map": ROOT / "tests/gameplay/movement/doom/cases/movement_test.wad",
            "--level": "MAP01", "--movement": "doom", "--rules": "practice", "--tick-rate": 35, "--snapshot-rate": 35,
            "--rewind": "off", "--set": "motd=hi", "--duration": 0.1, "--seed": 3, "--shot-log": self.folder / "shots",
            "--master": self.unused_udp_address(), "--agones-port": self.unused_tcp_port(),
            "--record": self.folder / "match.demo", "--web-port": 0, "--web-bind": "127.0.0.1", "--web-host": "127.0.0.1",
            "--web-root": self.write("page/index.html", "<p>A page</p>").parent,
        }
        offered = set(re.findall(r"^ +(--[a-z-]+)", run("serve", "--help").stdout, re.M))
        toggles = "--json", "--create-state-dir", "--no-state-dir"
        self.assertEqual(offered, {*values, *toggles})
        result = run("serve", *toggles, *(word for pair in values.items() for word in pair))
        self.assertEqual(result.returncode, 0, result.stderr)
        records = [json.loads(line) for line in result.stderr.splitlines()]
        self.assertEqual({record["flag"] for record in records if record.get("effect")}, offered)
        self.assertNotIn("unknown settings", result.stderr)

    def test_a_bad_config_stops_the_start_and_names_its_line(self):
        for text, cause in [
            ("set tick_rate 5", "tick_rate must be"), ("exec bad.cfg", "runs itself"), ('set motd "open', "not closed"),
            ("set max_players=8", "no '='"), ("status", "running server"), ("set ticket_issuers 12", "ticket_issuers"),
            ("set registred_only on", "did you mean registered_only"), ("set cull_hiden on", "did you mean cull_hidden"),
            ("set server_password friends", "nobody would be asked"), ("set registeredonly maybe", "must be true or false"),
            ("exec banned_ip.cfg", "cannot open"), ("map nowhere", "there is no"), ("map no:where", "there is no .*no:where"),
            ("ban 192.0.2.9 spam 7d", "goes before the note"), ("ban 192.0.2.9 spam once again 7d", "goes before the note"),
        ]:
            result = run("serve", "--port", 0, "--duration", 1, "--config", self.write("bad.cfg", f"# one\n{text}\n"))
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertRegex(result.stderr, rf"bad\.cfg:2: .*{cause}")

    def test_a_config_with_another_games_names_starts(self):
        server = self.serve("--config", self.write("a.cfg", """
            seta sv_hostname "Tuesday frags"; set fraglimit 20
            set sv_maxclients 12
            sets Location "Basement"
            sv_lan 0
            set motd2 x
            set mood x
            mp_timelimit 0
            set g_gravity 600 s
            set g_password "none"
            say Loaded
            map q3dm17
        """))
        self.assertEqual(re.findall(r"warning: .* names=(.*)", server.log), ['"location sv_lan motd2 mood"'])
        self.assertRegex(server.log, "warning: ignored a map .*q3dm17")
        facts = json.loads(run("query", server.address, "--json").stdout)
        self.assertEqual([facts[key] for key in ("hostname", "max_clients", "restricted")], ["Tuesday frags", 12, False])
        self.assertEqual(server.rcon("list limit") + server.rcon("gravity"), 'frag_limit = "20"\ntime_limit = "0"\ngravity = "600"\n')

    def test_a_password_keeps_out_all_but_those_who_give_it_and_the_servers_own_bots(self):
        secret = "friends-only"
        server = self.serve("--bots", 1, "--config", self.write("a.cfg", f'set g_password "{secret}"'))
        server.await_line("player joined")
        query = run("query", server.address, "--json").stdout
        self.assertTrue(json.loads(query)["restricted"])
        self.assert_ends(self.bot(server), "needs a password")
        self.assert_ends(self.bot(server, "--password", secret + "!"), "wrong password")
        self.bot(server, "--password-file", self.write("password", secret + "\r\n")).await_line("server version")
        server.rcon("set sv_password changed-again")
        self.assert_ends(self.bot(server, "--password", secret), "wrong password")
        self.assertNotRegex(query + server.rcon("status") + server.rcon("list") + server.log, f"{secret}|changed-again")

    def test_a_misspelt_setting_stops_a_file_on_a_running_server(self):
        server = self.serve()
        refused = server.try_rcon("exec", self.write("a.cfg", "set registred_only on\nset gravity 5\n"))
        self.assertRegex(refused.stderr, r"a\.cfg:1: .*did you mean registered_only")
        self.assertIn("800", server.rcon("get gravity"))

    def test_the_last_of_a_repeated_flag_wins_and_is_the_one_logged(self):
        masters = self.unused_udp_address(), self.unused_udp_address()
        server = self.serve("--bind", "127.0.0.3", "--bind", "127.0.0.2", "--max-players", 3, "--max-players", 4, "--json",
                            "--master", masters[0], "--master", masters[1], "--set", "motd=a", "--set", "gravity=5")
        self.assertRegex(server.rcon("status"), r"(?s)127\.0\.0\.2:.*0 of 4")
        for flag, values in ("--bind", ["127.0.0.2"]), ("--max-players", ["4"]), ("--master", [*masters]), ("--set", ["(hidden)", "a", "5"]):
            self.assertEqual(re.findall(rf"flag={flag} value=(\S+)", server.log), values)

        commands = "msec,pitch,yaw,forward,side,up,buttons\n8,0,0,320,0,0,0\n"
        once, twice = (run("move", *first, "--start=4,5,600", stdin=commands) for first in ([], ["--start=1,2,3,90"]))
        self.assertEqual((twice.returncode, twice.stdout), (0, once.stdout))

    def test_a_master_is_looked_up_while_the_server_runs(self):
        master = self.enterContext(Process("master", "--port", 0, "--duration", 120))
        port = master.await_line(r"listening on \S+:(\d+)")[1]
        unknown = "x" * 64 + ".invalid:27950"  # No query can hold such a label, so none leaves this machine.
        server = self.serve("--master", unknown, "--master", f"localhost:{port}")
        server.await_line("warning: cannot find a master")
        server.await_line(f"found a master master=localhost:{port}")
        master.await_line("servers listed: 1")
        for malformed in "localhost", "localhost:port", "localhost:0", "a/b:1", "1.2.3:4", "::1:5", "0.0.0.0:1", ":1":
            refused = run("serve", "--port", 0, "--duration", 0.01, "--master", malformed)
            self.assertEqual(refused.returncode, 2, malformed)
            self.assertIn("masters: ", refused.stderr)

    def test_a_secret_is_never_shown(self):
        config = self.write("s.cfg", f"set rcon_password {PASSWORD}\nset admin_pass {PASSWORD}\n")
        config.chmod(0o644)
        slip = self.write("slip.cfg", f"set rcon_pasword {PASSWORD}\n")
        server = self.serve("--config", config)
        self.assertRegex(server.log, r"warning: every user can read .* name=rcon_password at=\S+s\.cfg:1")
        follower = self.enterContext(Process("rcon", server.rcon_address, "--follow", "--password-file",
                                             self.write("password", PASSWORD + "\r\n")))
        follower.await_line("following")
        shown = ""
        for line in ["list", "get rcon_password", "help rcon_password", "rcon_password", "get admin_pass", "status", f"exec {slip}",
                     f"set rcon_password {PASSWORD}", f"rcon_password {PASSWORD}", f"rcon_password={PASSWORD}",
                     f"set rcon_passwd {PASSWORD}", f'set rcon_password "{PASSWORD}', PASSWORD, f"exec {config}",
                     f"set rcon_password {PASSWORD * 30}", f"exec {self.folder}/password", "quit"]:
            result = server.try_rcon(line)
            shown += result.stdout + result.stderr
        self.assertEqual((result.returncode, server.finish(), follower.finish()), (0, 0, 0))
        self.assertIn("rcon_password = (hidden)", shown)
        self.assertRegex(follower.output, r'(?s)line="set rcon_password \(hidden\)".*line=quit.*stopped')
        self.assertNotIn(PASSWORD, shown + server.log + follower.output)

    def test_without_a_password_or_a_state_folder_there_is_no_rcon_and_no_file(self):
        home = {**os.environ, "HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder)}
        with Server("--port", self.free_udp_port(), "--rcon-port", 0, cwd=self.folder, env=home) as server:
            self.assertNotIn("serving RCON", server.log)
            server.type("ban 192.0.2.1")
            server.await_line("not saved")
            server.type("set rcon_password late")
            address = server.await_line(r"serving RCON address=(\S+)")[1]
            asked = run("rcon", address, "quit", env={**os.environ, "TICKBACK_RCON_PASSWORD": "late"})
            self.assertEqual((asked.returncode, server.finish()), (0, 0))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bind_moves_neither_the_metrics_nor_rcon(self):
        server = self.serve("--bind", "127.0.0.2")
        self.assertRegex(f"{server.http_address} {server.rcon_address}", r"127\.0\.0\.1:\d+ 127\.0\.0\.1:")
        self.assertEqual(warnings_in(server.log), [])
        for flag, address in ("--metrics-port", server.http_address), ("--rcon-port", server.rcon_address):
            second = run("serve", "--bind", "127.0.0.2", "--port", 0, "--duration", 1, "--set", "rcon_password=x",
                         flag, address.split(":")[1])
            self.assertEqual(second.returncode, 1)
            self.assertIn("in use", second.stderr)

    def test_idle_visitors_to_the_metrics_neither_pile_up_nor_hold_up_others(self):
        server = self.serve()
        host, port = server.http_address.split(":")
        usual = sockets_of(server)
        idlers = [self.enterContext(socket.create_connection((host, port), timeout=30)) for _ in range(100)]
        self.assertIn("tickback_players", server.get("/metrics"))
        self.assertLessEqual(sockets_of(server), usual + 32)
        self.assertEqual(idlers[-1].recv(1), b"")

    def test_a_page_arrives_whole_after_a_request_typed_by_hand(self):
        host, port = self.serve().http_address.split(":")
        for request in b"GET /metrics HTTP/1.0\n\n", b"GET /metrics HTTP/1.0\r\n\r\n" + b"unread" * 1000:
            with socket.create_connection((host, port), timeout=30) as link, link.makefile("rb") as answer:
                link.sendall(request)
                self.assertIn(b"tickback_players", answer.read())

    def test_each_kind_of_request_gets_its_status(self):
        host, port = self.serve().http_address.split(":")
        for request, answer in [
            (b"GET /healthz?probe=1 HTTP/1.1\r\n\r\n", rb"200 OK\r\n.*Content-Length: 3\r\n\r\nok\n"),
            (b"HEAD /healthz HTTP/1.1\r\n\r\n", rb"200 OK\r\n.*Content-Length: 3\r\n\r\n"),
            (b"GET /other HTTP/1.1\r\n\r\n", b"404 .*"), (b"POST /metrics HTTP/1.1\r\nContent-Length: 9\r\n\r\n", b"405 .*"),
            (b"hello\n", b"400 .*"),
        ]:
            with socket.create_connection((host, port), timeout=30) as link, link.makefile("rb") as page:
                link.sendall(request)
                self.assertRegex(page.read(), rb"(?s)\AHTTP/1.1 " + answer + rb"\Z")

    def test_a_page_is_served_once_whatever_ranges_are_asked_for(self):
        page = self.serve().get("/metrics", {"Range": "bytes=0-,0-,0-"})
        self.assertEqual(page.count("# TYPE tickback_players "), 1)

    def test_a_log_that_nobody_reads_does_not_stop_the_ticks(self):
        server = self.serve()
        server.type("\n".join(["echo " + "x" * 4000] * 40))  # Five times what a pipe holds.
        server.type("set hostname done")
        eventually(lambda: "done" in server.rcon("get hostname"))
        server.await_metric("ticks_total", server.metric("ticks_total") + 10)
        server.process.terminate()
        self.assertEqual(server.process.wait(timeout=30), 0)

    def test_the_build_time_follows_source_date_epoch_and_otherwise_stays(self):
        stamp = self.folder / "stamp.hpp"

        def build(epoch):
            script = "-DVERSION=1", f"-DROOT={ROOT}", f"-DSTAMP={stamp}", "-P", ROOT / "src/hosting/host/build_stamp.cmake"
            subprocess.run([self.tool("cmake"), *script], check=True, env={**os.environ, "SOURCE_DATE_EPOCH": epoch})
            return stamp.read_text(), stamp.stat().st_mtime_ns

        self.assertIn('"2001-09-09T01:46:40Z"', build("1000000000")[0])
        plain = build("")
        self.assertNotIn("2001", plain[0])
        self.assertEqual(build(""), plain)


class Players(OperatorCase):
    def test_a_ban_removes_a_player_and_survives_a_kill(self):
        state, key = self.folder / "state", self.folder / "player.key"
        self.summary("keygen", key)
        first = self.serve("--state-dir", state, "--create-state-dir")
        bot = self.join(first, "--name", "Mallory", "--key", key)
        self.assertEqual(first.rcon("ban Mallory 1h aimbot").count("clients reject"), 2)
        self.assert_ends(bot, "kicked: banned until")
        first.process.kill()

        second = self.serve("--state-dir", state)
        self.assertEqual(second.key, first.key)
        bot = self.bot(second, "--key", key)
        second.await_metric('dropped_datagrams_total{cause="filtered"}')
        self.assertEqual(second.metric("received_bytes_total"), 0)
        second.rcon("unban 127.0.0.1")
        self.assert_ends(bot, "refused: banned until")
        second.rcon("unban", re.search(r"reject (\w{64}) .*aimbot", second.rcon("filters"))[1])
        bot = self.join(second, "--key", key)
        second.rcon("kick 0 enough for today")
        self.assert_ends(bot, "kicked: enough for today")

    def test_a_rule_never_goes_in_silence(self):
        state = "--state-dir", self.folder
        self.assertNotIn("replaced", self.summary("filter", "reject", "clients", "192.0.2.1", "--note", "spam", *state))
        self.assertEqual(self.summary("filter", "accept", "clients", "192.0.2.1", *state)["replaced"],
                         "clients reject 192.0.2.1 # spam")
        server = self.serve(*state)
        self.assertIn("in place of: accept 192.0.2.1\n", server.rcon("ban 192.0.2.1"))
        self.assertIn("one word", server.try_rcon("ban 192.0.2.2 2099-01-05 12:00 for spam").stderr)
        self.assertIn("12:00", server.rcon("ban 192.0.2.3 7d 12:00"))
        self.write("new", "tickback filters 1\n").replace(self.folder / "filters.txt")
        server.await_line("warning: .*nobody is kept out")

    def test_sigterm_drains_until_the_last_player_has_left_whatever_the_bots_do(self):
        server = self.serve("--bots", 1, "--set", "drain_s=100")
        server.await_line("player joined")
        bot = self.join(server)
        server.process.terminate()
        server.await_line("draining")
        self.assert_ends(self.bot(server), "about to stop")
        bot.process.send_signal(signal.SIGINT)
        self.assertEqual((bot.finish(), server.process.wait(timeout=30)), (0, 0))
        self.assertNotIn("the server shut down", bot.log)

    def test_a_second_signal_ends_a_drain_in_good_order(self):
        for second in signal.SIGTERM, signal.SIGINT:
            demo = self.folder / f"{second.name}.tbd"
            server = self.serve("--set", "drain_s=100", "--record", demo)
            bot = self.join(server)
            server.process.terminate()
            server.await_line("draining")
            self.assertEqual((server.stop(second)["players"], bot.finish()), (1, 0))
            self.assertIn("the server shut down", bot.log)
            self.assertTrue(self.summary("demo", demo)["complete"])

    def test_the_servers_own_bots_play_on_after_a_stall_unless_they_were_kicked(self):
        server = self.serve("--bots", 2)
        for _ in range(2):
            server.await_line("player joined")
        server.rcon("kick", "Bot 1")
        server.rcon("set timeout_s 1")
        eventually(lambda: server.metric("bots") == 1)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(1.2)
        server.process.send_signal(signal.SIGCONT)
        server.rcon("set timeout_s 60")
        eventually(lambda: re.search('playing.*"Bot 2"', server.rcon("status")), seconds=30)
        self.assertNotIn("Bot 1", server.rcon("status"))

    def test_a_ticket_takes_the_newest_guests_seat(self):
        issuer, key, ticket = (self.folder / name for name in ("issuer.key", "player.key", "player.ticket"))
        trusted = self.summary("keygen", "--issuer", issuer)["public_key"]
        player = self.summary("keygen", key)["public_key"]
        self.summary("ticket", "issue", ticket, "--issuer", issuer, "--player", player, "--account", "ada", "--expires", "1d")
        self.summary("keygen", other_key := self.folder / "other.key")
        server = self.serve("--max-players", 2, "--set", f"ticket_issuers={trusted}")
        self.join(server, "--name", "Early", "--key", other_key, "--ticket", ticket)
        self.assertRegex(server.log, "warning: ticket ignored .*another")
        late = self.join(server, "--name", "Late")
        self.assert_ends(self.bot(server), "the server is full")

        self.join(server, "--name", "Ada", "--key", key, "--ticket", ticket)
        self.assert_ends(late, "a registered player needed the seat")
        self.assertRegex(server.rcon("status"), r'"Early"\n.*"Ada" as "ada"')
        server.rcon("set registered_only on")
        self.assert_ends(self.bot(server), "registered players only")

    def test_a_bot_keeps_to_its_list_of_servers(self):
        server = self.serve()
        for number, (subject, saying) in enumerate([("127.0.0.0/8", "rejects it"), (server.key, "refused")]):
            state = self.folder / str(number)
            self.assertEqual(run("bot", server.address, "--duration", 1, "--state-dir", state).returncode, 2)
            state.mkdir()
            self.summary("filter", "reject", "servers", subject, "--state-dir", state)
            self.assert_ends(self.bot(server, "--state-dir", state), saying)
        self.assertEqual(server.stop()["players"], 0)

    def test_players_follow_a_change_of_physics_and_the_rotation(self):
        wad = ROOT / "tests/gameplay/movement/doom/cases/movement_test.wad"
        # Under TSan a bot is silent for many seconds while it works out its way round a map.
        server = self.serve("--rules", "practice", "--set", "motd=Welcome\nall", "--set", "timeout_s=60")
        bot = self.join(server, "--json")
        server.rcon("set gravity 200")
        server.await_metric("commands_total", server.metric("commands_total") + 64)
        server.rcon("set rules deathmatch")
        server.rcon("map", wad, "MAP01")
        eventually(lambda: re.search(r'(?s)"MAP01" deathmatch.*playing', server.rcon("status")))
        for line in "set map_rotation foundry", "set intermission 0.1", "set time_limit 0.01":
            server.rcon(line)
        eventually(lambda: '"foundry"' in server.rcon("status"))
        server.stop()
        self.assertEqual(bot.finish(), 0, bot.log)
        self.assertIn("motd: Welcome\nmotd: all\n", bot.log)
        self.assertEqual(json.loads(bot.output)["corrections"], 0)

    def test_the_console_names_a_level_as_a_rotation_does(self):
        server = self.serve()
        server.rcon("map", f"{ROOT}/tests/gameplay/movement/doom/cases/movement_test.wad:MAP01")
        server.await_line("the map is MAP01")

    def test_names_and_chat_stay_text(self):
        for log_format in "text", "json":
            server = self.serve("--log-format", log_format, "--set", f"hostname={AWKWARD_NAME}", "--set", f"motd={AWKWARD_NAME}")
            bot = self.join(server, "--name", AWKWARD_NAME)
            server.rcon("say", AWKWARD_NAME + "\x9b")
            server.await_line("chat")
            status = server.rcon("status") + server.rcon("player 0")
            self.assertIn(r'"a\"\\b;quit\x0a\x1b[2J<b>é"', status)
            server.rcon("kick", "0", AWKWARD_NAME)
            self.assert_ends(bot, "kicked")
            metrics = server.get("/metrics")
            server.stop(signal.SIGINT)
            for text in status, metrics, server.log, server.output, bot.log, bot.output:
                self.assert_text(text)
                self.assertNotRegex(text, r"(?m)^\\x1b")
        joined = next(record for record in map(json.loads, server.log.splitlines()) if record["message"] == "player joined")
        self.assertEqual(joined["name"], AWKWARD_NAME)


if __name__ == "__main__":
    unittest.main()
