import { Channel } from "./channel.js";
import { Client, type ClientConfig } from "./client.js";
import type { Game } from "./game.js";

export interface ConnectConfig extends ClientConfig {
  /** The URL of the folder that has tickback.json [that of the page]. */
  server?: string | URL;
}

/** A client in a page, with a data channel to its server. */
export class BrowserClient extends Client {
  readonly #channel: Channel;
  #isDestroyed = false;

  /** @internal */
  constructor(game: Game, channel: Channel, config: ClientConfig) {
    super(game, (datagram) => channel.send(datagram), { ...config, serverKey: config.serverKey ?? channel.serverKey });
    this.#channel = channel;
    channel.onDatagram = (datagram) => this.receive(datagram);
  }

  /**
   * Use it in place of requestAnimationFrame, and `update` the client in `frame`. In a hidden tab it goes on about 30
   * times a second with `isSeen` false, so that the player stays in the match. The last call is the one in which the
   * client's state has become "disconnected".
   */
  everyFrame(frame: (isSeen: boolean) => void): void {
    this.#channel.everyFrame((isSeen) => {
      frame(isSeen);
      if (!this.#isDestroyed && this.state === "disconnected") this.#channel.close();
    });
  }

  override destroy(): void {
    this.#isDestroyed = true;
    this.#channel.close();
    super.destroy();
  }
}

/** Opens a channel to a server, from a page. If there is none to be had, it fails with a sentence that a player can read. */
export async function connect(game: Game, config: ConnectConfig = {}): Promise<BrowserClient> {
  const channel = await Channel.open(new URL(config.server ?? ".", location.href));
  try {
    return new BrowserClient(game, channel, config);
  } catch (error) {
    channel.close();
    throw error;
  }
}
