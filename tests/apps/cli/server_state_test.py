"""A server's state folder: a slip in its name, a lost list or a short ban costs no key and no rule."""

import os
import unittest

from operator_support import OperatorCase
from support import run, warnings_in

BRIEFLY = "--port", 0, "--duration", 0.01


class Folders(OperatorCase):
    def test_a_folder_is_made_only_on_request_and_a_new_identity_is_logged(self):
        for command in "serve", "master":
            state = self.folder / command
            refused = run(command, *BRIEFLY, "--state-dir", state)
            self.assertEqual((refused.returncode, state.exists()), (2, False))
            self.assertIn("no such state folder", refused.stderr)
            self.assertEqual(run(command, *BRIEFLY, "--state-dir", state, "--create-state-dir").returncode, 0)
            self.assertTrue(state.is_dir())
        first, second = (run("serve", *BRIEFLY, "--state-dir", self.folder).stderr for _ in range(2))
        self.assertIn(f"made a new identity file={self.folder}/server.key", first)
        self.assertNotIn("new identity", second)

    def serve_publicly(self, *arguments, **variables):
        """Returns the log of a server that listens beyond loopback for a moment."""
        result = run("serve", *BRIEFLY, "--bind", "0.0.0.0", *arguments, env={**os.environ, "HOME": str(self.folder), **variables})
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_a_public_server_keeps_its_key_and_bans_unasked(self):
        port = self.free_udp_port()
        for home, state in (str(self.folder / "xdg"), "xdg"), ("relative", ".local/state"):
            folder = self.folder / state / "tickback" / str(port)
            first = self.serve_publicly("--port", port, XDG_STATE_HOME=home)
            self.assertRegex(first, rf"(?s)made a new identity.*default state folder path={folder}\n")
            key = self.summary("keygen", "--show", folder / "server.key")["public_key"]
            self.summary("filter", "reject", "clients", "192.0.2.1", "--state-dir", folder)
            second = self.serve_publicly("--port", port, "--config", self.write("show.cfg", "filters\n"), XDG_STATE_HOME=home)
            self.assertRegex(second, rf"(?s)config: clients reject 192.0.2.1\n.*server key {key}")

    def test_a_public_server_runs_without_a_folder_if_it_is_asked_to_or_can_have_none(self):
        port = "--port", self.free_udp_port()
        for arguments in (), (*port, "--no-state-dir"), (*port, "--state-dir", self.folder, "--no-state-dir"):
            self.assertNotIn("warning: there is no state folder", self.serve_publicly(*arguments, XDG_STATE_HOME=str(self.folder)))
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertIn("warning: there is no state folder", self.serve_publicly(*port, XDG_STATE_HOME=str(self.write("file", ""))))

    def test_a_lost_key_is_replaced_only_on_request(self):
        port = self.free_udp_port()
        default = self.folder / "tickback" / str(port)
        for folder, flags in (self.folder, ["--state-dir", self.folder]), (default, ["--bind", "0.0.0.0", "--port", port]):
            def serve(*more):
                return run("serve", *BRIEFLY, *flags, *more, env={**os.environ, "XDG_STATE_HOME": str(self.folder)})

            self.assertEqual(warnings_in(serve().stderr + serve().stderr), [])
            (folder / "server.key").unlink()
            refused = serve()
            self.assertEqual((refused.returncode, (folder / "server.key").exists()), (2, False))
            self.assertRegex(refused.stderr, "key has gone.*--create-state-dir")
            self.assertIn("warning: made a new identity in place of a lost one", serve("--create-state-dir").stderr)
            self.assertEqual(serve().returncode, 0)

    def test_a_folder_without_markers_that_lacks_its_list_or_its_key_is_warned_of_once(self):
        for name in "key", "list":
            (self.folder / name).mkdir()
        self.summary("keygen", self.folder / "key/server.key")
        self.write("list/filters.txt", "tickback filters 1\n")
        for name, saying in ("key", "a key but no filters"), ("list", "new identity in a folder that already has filters"):
            first, second = (run("serve", *BRIEFLY, "--state-dir", self.folder / name) for _ in range(2))
            self.assertRegex(first.stderr, f"warning: .*{saying}")
            self.assertEqual((first.returncode, warnings_in(second.stderr)), (0, []))

    def test_a_lost_list_lifts_no_ban(self):
        state = "--state-dir", self.folder
        self.write("filters.txt", "tickback filters 1\nclients reject 192.0.2.1\n")
        server = self.serve(*state)
        (self.folder / "filters.txt").unlink()
        server.await_line("warning: ")
        self.assertIn("192.0.2.1", server.rcon("filters"))
        self.assertIn("not saved", server.try_rcon("ban 192.0.2.2").stderr)
        for command in [("serve", *BRIEFLY), ("master", *BRIEFLY), ("filter", "list"), ("filter", "prune"),
                        ("filter", "reject", "clients", "::2"), ("bot", server.address, "--duration", 1)]:
            refused = run(*command, *state)
            self.assertEqual(refused.returncode, 2, command)
            self.assertRegex(refused.stderr, 'has gone.*start afresh.*"tickback filters 1"')
        self.assertFalse((self.folder / "filters.txt").exists())

        self.write("new", "tickback filters 1\n").replace(self.folder / "filters.txt")
        server.stop()
        self.assertEqual(self.summary("filter", "list", *state)["clients"], ["reject 192.0.2.2"])


class ShortAndLastingRules(OperatorCase):
    def rules(self):
        return [rule.split(" until")[0] + (" for a time" if " until" in rule else "")
                for rule in self.summary("filter", "list", "--state-dir", self.folder)["clients"]]

    def test_at_the_console(self):
        server = self.serve("--state-dir", self.folder)
        server.rcon("ban 192.0.2.1")
        self.assertRegex(server.rcon("ban 192.0.2.1 1h"), r"not added: .*\n.*longer rule stays.*--replace: reject 192.0.2.1\n")
        server.rcon("accept clients 192.0.2.2")
        self.assertIn("back when that expires: accept 192.0.2.2\n", server.rcon("ban 192.0.2.2 1h"))
        self.assertEqual(self.rules(), ["reject 192.0.2.1", "accept 192.0.2.2", "reject 192.0.2.2 for a time"])

        self.assertIn("stays: accept 192.0.2.2", server.rcon("unban 192.0.2.2"))
        self.assertRegex(server.rcon("ban --replace 192.0.2.1 1h on appeal"), "# on appeal\n  in place of: reject 192.0.2.1\n")
        self.assertEqual(self.rules(), ["reject 192.0.2.1 for a time", "accept 192.0.2.2"])
        self.assertIn("# for a while now\n", server.rcon("reject clients 192.0.2.2 1h for a while now --replace"))
        self.assertEqual(self.rules(), ["reject 192.0.2.1 for a time", "reject 192.0.2.2 for a time"])

    def test_a_restart_leaves_a_timed_ban_over_the_configs_accept(self):
        flags = "--state-dir", self.folder, "--config", self.write("server.cfg", "accept clients 192.0.2.1\n")
        self.serve(*flags).rcon("ban 192.0.2.1 1h")
        self.assertRegex(self.serve(*flags).rcon("filters"), "accept 192.0.2.1\n.*reject 192.0.2.1 until")

    def test_with_the_filter_command(self):
        def add(action, *flags):
            return self.summary("filter", action, "clients", "192.0.2.1", "--state-dir", self.folder, *flags)

        add("reject")
        self.assertEqual(set(add("reject", "--until", "1h")), {"not_added", "kept"})
        self.assertEqual(add("accept", "--until", "1h")["kept"], "clients reject 192.0.2.1")
        self.assertEqual(self.rules(), ["reject 192.0.2.1", "accept 192.0.2.1 for a time"])
        self.assertEqual(set(add("reject", "--until", "1m", "--replace")), {"added", "replaced"})
        self.assertEqual(self.rules(), ["reject 192.0.2.1 for a time"])


class RulesInFiles(OperatorCase):
    def serve_with(self, config):
        return self.serve("--state-dir", self.folder, "--config", self.write("server.cfg", config))

    def store(self, *rule):
        self.summary("filter", *rule, "--state-dir", self.folder)

    def stored(self):
        return self.summary("filter", "list", "--state-dir", self.folder)["clients"]

    def test_an_accept_in_a_file_lifts_no_ban_and_is_warned_of(self):
        self.store("reject", "clients", "127.0.0.1")
        for line in "accept clients 127.0.0.1", "accept clients 127.0.0.1 1h":
            server = self.serve_with(line)
            self.assertIn("warning: an accept in a file does not lift a ban", server.log)
            self.assertIn("the ban stays", server.rcon("exec", self.folder / "server.cfg"))
            self.assertEqual(server.rcon("filters"), "clients reject 127.0.0.1\n")
            self.assertEqual(run("query", server.address, "--timeout", 0.1).returncode, 1)
            self.assertEqual(self.stored(), ["reject 127.0.0.1"])
        server.rcon("exec", self.write("pardon.cfg", "accept --replace clients 127.0.0.1"))
        self.assertEqual(self.stored(), ["accept 127.0.0.1"])

    def test_a_config_changes_no_stored_rule_even_if_the_start_then_fails(self):
        self.store("reject", "clients", "192.0.2.1")
        for line, in_force in ("accept --replace clients 192.0.2.1", "clients accept 192.0.2.1\n"), ("unban 192.0.2.1", "no rules\n"):
            config = self.write("bad.cfg", f"{line}\nexec missing.cfg\n")
            self.assertEqual(run("serve", *BRIEFLY, "--state-dir", self.folder, "--config", config).returncode, 2)
            server = self.serve_with(line)
            self.assertEqual((server.rcon("filters"), self.stored()), (in_force, ["reject 192.0.2.1"]))
            server.rcon("ban 192.0.2.1")
            self.assertEqual(server.rcon("filters"), "clients reject 192.0.2.1\n")

    def test_deleting_a_line_revokes_its_rule_but_typed_rules_are_stored(self):
        server = self.serve_with("reject clients other-addresses\naccept clients 192.0.2.1\n")
        server.rcon("accept clients 192.0.2.2")
        server.rcon("exec", self.folder / "server.cfg")
        self.assertEqual(len(server.rcon("filters").splitlines()), 3)
        server.stop()
        self.assertEqual(self.serve_with("reject clients other-addresses\n").rcon("filters"),
                         "clients accept 192.0.2.2\nclients reject other-addresses\n")

    def test_later_edits_win_over_the_config_and_a_reload_keeps_the_rest(self):
        self.store("accept", "clients", "192.0.2.3", "--until", "1h")
        server = self.serve_with("accept clients 192.0.2.1\nban 192.0.2.2\nban 192.0.2.3\nban 192.0.2.4\n")
        server.rcon("unban 192.0.2.2")
        server.rcon("accept clients 192.0.2.4")
        self.store("reject", "clients", "192.0.2.1")
        server.await_line("read the filters again")
        self.assertEqual(server.rcon("filters"), "clients reject 192.0.2.1\nclients reject 192.0.2.3\nclients accept 192.0.2.4\n")


if __name__ == "__main__":
    unittest.main()
