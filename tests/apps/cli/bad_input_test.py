"""Bad input gets exit status 2, and a message that names the place and the cause."""

import unittest

from support import ROOT, Case, run


class BadInput(Case):
    def refused(self, *arguments, saying, stdin=""):
        result = run(*arguments, stdin=stdin)
        self.assertEqual((result.returncode, result.stdout), (2, ""), result.stderr)
        self.assertRegex(result.stderr, saying)

    def test_flags(self):
        self.refused(saying="Usage")
        self.refused("lab", "--pong", 5, saying="--pong")
        self.refused("serve", "--set", "rcon_password=", "hunter2", saying=r"\A(?![\s\S]*hunter2).*not expected")
        for command in "serve", "lab":
            self.refused(command, "--set", "rcon_password", "hunter2", saying=r"\A(?![\s\S]*hunter2).*--set.*NAME=VALUE")
        self.refused("lab", "--loss", 101, saying="--loss.*0 to 100")
        self.refused("lab", "--ping", "nan", saying="--ping.*nan")
        self.refused("lab", "--players", 0, saying="--players")
        self.refused("lab", "--seed", -1, saying="--seed")
        self.refused("lab", "--tick-rate", 5, saying="--tick-rate.*20 to 256")
        self.refused("lab", "--tick-rate", 64, "--snapshot-rate", 128, saying="snapshot_rate is 128")
        self.refused("lab", "--rewind", "magic", saying="--rewind.*exact")
        self.refused("lab", "--weapon", "sword", saying="--weapon.*rail")
        self.refused("lab", "--set", "gravety=1", saying="--set.*gravity")
        self.refused("lab", "--shot-log", self.folder / "no/such", saying="no/such: cannot write")
        self.refused("serve", "--port", 70000, saying="--port")
        self.refused("serve", "--bots", 3, "--max-players", 2, saying="--bots")
        self.refused("bot", "127.0.0.1", saying="127.0.0.1")
        self.refused("move", "--start=1,2", saying="--start")

    def test_what_only_looks_bad(self):
        self.assertEqual(self.summary("lab", "--players", "010", "--duration", "01.0", "--map", "Foundry")["players"], 10)
        self.summary("lab", self.write("built-in.toml", '[match]\nmap = "foundry"\n'), "--duration", 1)

    def test_what_is_often_taken_for_a_map(self):
        for start, what in ("\x1d\0\0\0", "compiled BSP"), ("IBSP", "compiled BSP"), ("WAD2", "textures"), ("PK\3\4", "archive"):
            self.refused("map", self.write("other", start + "\0" * 20), saying=what)
        self.refused("lab", self.write("a.map", "{}"), saying="with --map")
        self.refused("lab", "--map", self.folder / "a.wad:MAP02", saying="--level")

    def test_maps(self):
        path = self.write("bad.map", '{\n"classname" "worldspawn"\n{\n( 0 0 0 ) ( 1 0 zero )\n')
        for command in ["map"], ["lab", "--map"], ["serve", "--port", 0, "--map"], ["move", "--map"]:
            self.refused(*command, path, saying=r"bad\.map:4: .*end of the file")
        self.refused("map", self.folder / "missing.map", saying=r"missing\.map")
        self.refused("lab", "--map", self.folder / "foundry", saying="foundry")
        self.refused("lab", "--map", self.write("bare.map", '{\n"classname" "worldspawn"\n}\n'), saying=r"bare\.map:1: .*spawn")

    def test_an_output_never_costs_a_file(self):
        scenario, old = self.write("s.toml", "seed = 3\n"), self.write("old.jsonl", "old\n")
        self.refused("lab", scenario, "--html", scenario, saying="already uses")
        self.refused("lab", "--shot-log", old, "--html", self.folder / "no/such", saying="cannot write")
        self.assertEqual((scenario.read_text(), old.read_text()), ("seed = 3\n", "old\n"))

    def test_wads(self):
        good = ROOT / "tests/gameplay/movement/doom/cases/movement_test.wad"
        wad = bytearray(good.read_bytes())
        wad[wad.rindex(b"LINEDEFS") - 4] += 1  # Its size is no longer a whole number of records.
        (self.folder / "bad.wad").write_bytes(wad)
        for command in ["map"], ["lab", "--map"]:
            self.refused(*command, self.folder / "bad.wad", saying=r"bad\.wad: MAP01: LINEDEFS: ")
        self.refused("map", good, "--level", "E9M9", saying="E9M9.*MAP01")
        self.refused("lab", "--level", "MAP01", saying="--level")

    def test_csv_files(self):
        path = self.write("m.csv", "time_ms,player,x,y,z,pitch,yaw,alive\n0,0,1,2,3,0,0,1\n10,0,1,oops,3,0,0,1\n")
        self.refused("lab", "--motion", path, saying=r"m\.csv:3: .*oops")
        self.refused("move", stdin="msec,pitch,yaw,forward,side,up,buttons\n8,0,0,fast,0,0,0\n", saying=r":2: .*fast")

    def test_scenarios(self):
        for text, cause in [
            ("[[client]]\nping_ms = -4\n", "ping_ms"),
            ("[[client]]\npnig_ms = 4\n", "pnig_ms"),
            ("[match]\ntick_rate = 3\n", "tick_rate"),
            ('[[client]]\nweapon = "\\u001b[31m"\n', r"\\x1b"),
        ]:
            self.refused("lab", self.write("s.toml", text), saying=r"s\.toml:2: .*" + cause)


if __name__ == "__main__":
    unittest.main()
