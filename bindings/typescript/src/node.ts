// What needs Node: a server that browsers and native clients can join, and a client for bots.

import { createSocket, type Socket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { access } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Gateway } from "./gateway.js";
import { Client, type ClientConfig, type Game, hexOf, Server, type ServerConfig, TickbackError } from "./index.js";
import { pageListener } from "./pages.js";

export interface ServeConfig extends ServerConfig {
  /** The address to listen on. "0.0.0.0" or "::" lets other machines in ["127.0.0.1"]. */
  host?: string;
  /** The page's TCP port and the game's UDP port. 0 picks free ones [8080]. */
  port?: number;
  /** The folder of the page. Its pages, scripts, styles and media are served to anyone, so keep the server's code elsewhere [no page]. */
  pages?: string;
  /** The name or IP address that browsers send their packets to [`host` if that is one address, and else the page's]. */
  publicHost?: string;
}

export interface RunningServer {
  readonly server: Server;
  /** Where the page is. */
  readonly url: string;
  readonly udpPort: number;
  /** Says goodbye to the clients, closes the ports and frees the server. Do not call it from a hook. */
  close(): Promise<void>;
}

async function openSocket(family: number, start: (socket: Socket) => void, event: string): Promise<Socket> {
  const socket = createSocket({ type: family === 6 ? "udp6" : "udp4", recvBufferSize: 4 << 20 });
  start(socket);
  await once(socket, event).catch((error: unknown) => {
    socket.close();
    throw error;
  });
  // A datagram that cannot be sent is as one that was lost.
  return socket.on("error", () => undefined);
}

/** Runs a game's server until it is closed. An exception from one of the game's hooks is an uncaught one. */
export async function serve(game: Game, config: ServeConfig = {}): Promise<RunningServer> {
  const { host = "127.0.0.1", port = 8080, pages } = config;
  if (pages !== undefined)
    await access(join(pages, "index.html")).catch(() =>
      Promise.reject(new TickbackError(`${pages}: the page's folder has no index.html`)),
    );
  const { address, family } = await lookup(host);
  const gateway = await Gateway.load({
    toServer: (datagram, from) => server.receive(datagram, from),
    toSocket: (datagram, peer, peerPort) =>
      peerPort > 0 && socket.send(datagram, peerPort, family === 6 && !peer.includes(":") ? `::ffff:${peer}` : peer),
  });
  const server = new Server(game, (datagram, to) => gateway.fromServer(datagram, to), config);
  const socket = await openSocket(family, (made) => made.bind(port, address), "listening");
  const udpPort = socket.address().port;
  const web = Object.assign(createServer().setTimeout(30_000), { maxConnections: 1024, maxRequestsPerSocket: 200 });
  try {
    const isEveryAddress = address === "0.0.0.0" || address === "::";
    const { maxClients, publicKey } = server.info;
    web.on(
      "request",
      pageListener(
        pages,
        gateway.open(maxClients, config.publicHost ?? (isEveryAddress ? "" : address), udpPort, hexOf(publicKey)),
      ),
    );
    await once(web.listen(port, address), "listening");
  } catch (error) {
    socket.close();
    server.destroy();
    throw error;
  }

  socket.on("message", (datagram, from) => gateway.fromSocket(datagram, from.address, from.port, performance.now()));
  const tick = (): void => {
    try {
      server.update();
    } finally {
      gateway.flush(performance.now());
      timer = setTimeout(tick, Math.ceil(server.info.nextTickAt - performance.now()));
    }
  };
  let timer = setTimeout(tick);

  return {
    server,
    udpPort,
    url: `http://${family === 6 ? `[${address}]` : address}:${(web.address() as AddressInfo).port}/`,
    async close() {
      if (!web.listening) return;
      clearTimeout(timer);
      socket.removeAllListeners("message");
      server.shutDown();
      gateway.flush(performance.now());
      server.destroy();
      web.close().closeAllConnections();
      // The goodbyes leave in this turn of the event loop.
      await new Promise(setImmediate);
      socket.close();
    },
  };
}

/** A client in Node, with a UDP socket to its server. It does not keep the process alive. */
export class UdpClient extends Client {
  readonly #socket: Socket;

  private constructor(game: Game, socket: Socket, config: ClientConfig) {
    super(game, (datagram) => socket.send(datagram.slice()), config);
    this.#socket = socket.on("message", (datagram) => this.receive(datagram));
  }

  static async connect(game: Game, host: string, port: number, config: ClientConfig = {}): Promise<UdpClient> {
    const { address, family } = await lookup(host);
    return new UdpClient(
      game,
      (await openSocket(family, (made) => made.connect(port, address), "connect")).unref(),
      config,
    );
  }

  override destroy(): void {
    this.#socket.close();
    super.destroy();
  }
}
