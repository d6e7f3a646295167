"""Joins a real server with another implementation of Noise, following docs/protocol.md alone."""

import os
import socket
import struct
import sys
import unittest

from support import Case, Server

try:
    from dissononce.extras.dh.dangerous.dh_nogen import NoGenDH
    from dissononce.extras.meta.protocol.factory import NoiseProtocolFactory
except ImportError:
    print("python3-dissononce is not installed")
    sys.exit(1 if os.environ.get("CI") == "true" else 77)

HELLO, COOKIE, REFUSAL, OFFER, ANSWER, FINISH, SHORT_DATA = (bytes([kind]) for kind in (*range(1, 7), 10))


class Interop(Case):
    def test_a_handshake_with_dissononce_gives_keys_that_open_the_servers_packets(self):
        for offers_aes in b"\0", b"\1":
            with self.subTest(offers_aes=offers_aes):
                self.shake_hands(offers_aes)

    def shake_hands(self, offers_aes):
        """Noise's first message is the client's ephemeral key, so the cipher can be chosen after it."""
        ciphers = ["ChaChaPoly", "AESGCM"]
        protocols = [NoiseProtocolFactory().get_noise_protocol(f"Noise_XX_25519_{one}_SHA256") for one in ciphers]
        ephemeral = protocols[0].dh.generate_keypair()
        attempt = os.urandom(8)

        with Server() as server, socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
            host, port = server.address.split(":")
            link.connect((host, int(port)))
            link.settimeout(10)

            def ask(request, expected):
                link.send(request)
                reply = link.recv(2000)
                self.assertEqual(reply[: len(expected)], expected)
                return reply[len(expected) :]

            cookie = ask((HELLO + attempt + b"\x02").ljust(25, b"\0"), COOKIE + attempt)
            offer = OFFER + attempt + cookie + ephemeral.public.data + offers_aes
            answer = ask(offer.ljust(110, b"\0"), ANSWER + attempt)
            connection, cipher = answer[:4], answer[4]
            self.assertLessEqual(cipher, offers_aes[0])

            protocol = protocols[cipher]
            noise = protocol.create_handshakestate(dh=NoGenDH(protocol.dh, ephemeral.private))
            noise.initialize(protocol.pattern, True, b"tickback\x02" + offers_aes, s=protocol.dh.generate_keypair())
            last = bytearray()
            noise.write_message(b"", bytearray())
            noise.read_message(answer[5:], bytearray())
            self.assertEqual(noise.rs.data.hex(), server.key)

            # No game has this fingerprint, so the server's first packet is a goodbye that says so.
            _, receiving = noise.write_message(struct.pack("<Q", 0), last)
            header = SHORT_DATA + connection[:1] + struct.pack("<H", 0)
            plain = receiving.decrypt_with_ad(header, ask(FINISH + connection + last, header))
            self.assertIn(b"describe different types", plain)


if __name__ == "__main__":
    unittest.main()
