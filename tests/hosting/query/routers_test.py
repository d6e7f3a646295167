"""A host and two players, each behind a router of its own, in network namespaces that are joined to nothing else."""

import json
import os
import re
import subprocess
import time
import unittest

from support import PROGRAM, Case, eventually

MASTER = "198.51.100.1:27950"
# Like a home router, it drops what comes to it unasked.
ROUTER = """
table ip router {
  chain postrouting { type nat hook postrouting priority srcnat; oifname "wan" masquerade %s; }
  chain input { type filter hook input priority filter; policy drop; }
  chain forward { type filter hook forward priority filter; iifname "wan" ct state != established drop; }
}
"""
KEEPS_PORTS, SCATTERS_PORTS = "", "fully-random"


class Routers(Case):
    def setUp(self):
        super().setUp()
        self.nft = self.tool("nft")
        self.ip = self.tool("ip")
        if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode != 0:
            self.skipTest("this user may not make network namespaces")
        self.internet = self.machine()
        self.configure(self.internet, "link add wire type bridge", "address add 198.51.100.1/24 dev wire", "link set wire up")
        self.master = self.start(self.internet, "master", "--bind", "198.51.100.1", "--duration", 60)

    def machine(self):
        """A namespace lasts as long as its one idle process, whose id is returned."""
        idle = subprocess.Popen(["unshare", "--net", "sleep", "120"])
        self.addCleanup(idle.wait)
        self.addCleanup(idle.kill)
        eventually(lambda: os.readlink(f"/proc/{idle.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
        return idle.pid

    @staticmethod
    def inside(machine, *command):
        return ["nsenter", "--target", str(machine), "--net", *map(str, command)]

    def configure(self, machine, *lines):
        subprocess.run(self.inside(machine, self.ip, "-batch", "-"), input="\n".join(lines), text=True, check=True)

    def home(self, number, ports):
        router, computer = self.machine(), self.machine()
        self.configure(router, f"link add wan type veth peer name home{number} netns {self.internet}",
                       f"link add lan type veth peer name cable netns {computer}", f"address add 198.51.100.{number}/24 dev wan",
                       "address add 192.168.0.1/24 dev lan", "link set wan up", "link set lan up")
        self.configure(self.internet, f"link set home{number} master wire up")
        self.configure(computer, "address add 192.168.0.2/24 dev cable", "link set cable up", "route add default via 192.168.0.1")
        subprocess.run(self.inside(router, "sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"), check=True)
        subprocess.run(self.inside(router, self.nft, "-f", "-"), input=ROUTER % ports, text=True, check=True)
        return computer

    def start(self, machine, *arguments):
        process = subprocess.Popen(self.inside(machine, PROGRAM, *arguments, "--json"), text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        output, log = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 0, log)
        return json.loads(output), log

    def play(self, hosts_ports, *players_ports):
        """Returns which of the players were relayed."""
        host = self.start(self.home(10, hosts_ports), "serve", "--bind", "0.0.0.0", "--no-state-dir", "--master", MASTER,
                          "--set", "hostname=At home", "--duration", 60)
        homes = [self.home(20 + i, ports) for i, ports in enumerate(players_ports)]
        listed = eventually(lambda: self.finish(self.start(homes[0], "query", MASTER, "--timeout", 0.2))[0]["servers"])[0]
        self.assertEqual((listed["hostname"], listed["through_master"]), ("At home", MASTER))

        bots = [self.start(home, "bot", listed["address"], "--master", MASTER, "--duration", 5) for home in homes]
        summaries = [self.finish(bot)[0] for bot in bots]
        for summary in summaries:
            self.assertEqual((summary["players"], summary["disconnects"]), (1, 0))
            self.assertGreater(summary["commands_run"], 128)
        time.sleep(0.1)
        host.terminate()
        joined = re.findall(r"player joined.* address=([\d.]+)", self.finish(host)[1])
        self.assertEqual(sorted(joined), ["198.51.100.20", "198.51.100.21"], "the host sees each player's own address")
        self.master.terminate()
        relayed = [summary["relayed"] == 1 for summary in summaries]
        self.assertEqual(self.finish(self.master)[0]["bytes_relayed"] > 0, any(relayed))
        return relayed

    def test_holes_are_punched_where_routers_keep_ports(self):
        self.assertEqual(self.play(KEEPS_PORTS, KEEPS_PORTS, KEEPS_PORTS), [False, False])

    def test_only_the_player_whose_router_scatters_ports_is_relayed(self):
        self.assertEqual(self.play(KEEPS_PORTS, KEEPS_PORTS, SCATTERS_PORTS), [False, True])

    def test_all_are_relayed_if_the_hosts_router_scatters_ports(self):
        self.assertEqual(self.play(SCATTERS_PORTS, KEEPS_PORTS, SCATTERS_PORTS), [True, True])


if __name__ == "__main__":
    unittest.main()
