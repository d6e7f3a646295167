// A browser's way to a Tickback server: one WebRTC data channel that neither orders nor repeats. The arena's page uses
// this file by itself, so it imports nothing.

/** What a server says of itself in /tickback.json. */
interface Description {
  host: string;
  port: number;
  iceUser: string;
  icePassword: string;
  fingerprint: string;
  serverKey: string;
}

const secondsToOpen = 10;
/** SCTP holds messages back after losses. A stale command is of no use, so new ones are dropped while this much waits. */
const mostBytesWaiting = 4096;
/** In milliseconds. A hidden tab gets no animation frames, and a timer only once a second. */
const hiddenFrameInterval = 30;

async function fetchDescription(url: URL): Promise<Description> {
  const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(secondsToOpen * 1000) }).catch(
    () => undefined,
  );
  if (!response) throw new Error(`The server at ${url.host} does not answer.`);
  const description = (await response.json().catch(() => undefined)) as Description | undefined;
  if (!response.ok || typeof description?.fingerprint !== "string")
    throw new Error(`There is no Tickback server at ${url.href}.`);
  // Firefox looks up no names for WebRTC.
  description.host ||= url.hostname === "localhost" ? "127.0.0.1" : url.hostname.replace(/^\[|\]$/g, "");
  return description;
}

/** The server is ICE-lite and has one fixed address, so the page can write its answer for it. */
function answerOf({ host, port, iceUser, icePassword, fingerprint }: Description): string {
  const lines = [
    "v=0",
    "o=- 0 0 IN IP4 0.0.0.0",
    "s=-",
    "t=0 0",
    "a=ice-lite",
    "a=group:BUNDLE 0",
    "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
    "c=IN IP4 0.0.0.0",
    "a=mid:0",
    `a=ice-ufrag:${iceUser}`,
    `a=ice-pwd:${icePassword}`,
    `a=fingerprint:sha-256 ${fingerprint}`,
    "a=setup:passive",
    "a=sctp-port:5000",
    "a=max-message-size:1200",
    `a=candidate:1 1 udp 2130706431 ${host} ${port} typ host`,
    "a=end-of-candidates",
  ];
  return lines.join("\r\n") + "\r\n";
}

function explainFailure({ host, port }: Description): string {
  if (!/^(127\.|::1$)/.test(host))
    return `The server's UDP port ${port} at ${host} cannot be reached. A firewall may be in the way.`;
  return (
    "This browser allows no WebRTC to this machine's loopback address. Firefox never does, and Chromium only while the machine has a network. " +
    "Have the server listen on 0.0.0.0, and open this page at the machine's own address."
  );
}

export class Channel {
  /** Is given each datagram from the server as it arrives. */
  onDatagram?: (datagram: Uint8Array) => void;
  readonly #connection: RTCPeerConnection;
  readonly #channel: RTCDataChannel;
  #wake?: () => void;

  private constructor(/** The server's public key, in hexadecimal. */ readonly serverKey: string) {
    this.#connection = new RTCPeerConnection();
    this.#channel = this.#connection.createDataChannel("tickback", {
      negotiated: true,
      id: 0,
      ordered: false,
      maxRetransmits: 0,
    });
    this.#channel.binaryType = "arraybuffer";
    this.#channel.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.onDatagram?.(new Uint8Array(data));
      this.#wake?.();
    };
  }

  /** `server` is the folder that has tickback.json. It fails with a sentence that a player can read. */
  static async open(server: string | URL): Promise<Channel> {
    if (typeof RTCPeerConnection === "undefined") throw new Error("This browser has WebRTC turned off.");
    const description = await fetchDescription(new URL("tickback.json", server));
    const channel = new Channel(description.serverKey);
    try {
      await channel.#connect(description);
    } catch (error) {
      channel.close();
      throw error;
    }
    return channel;
  }

  async #connect(description: Description): Promise<void> {
    await this.#connection.setLocalDescription();
    await this.#connection.setRemoteDescription({ type: "answer", sdp: answerOf(description) });
    await new Promise<void>((resolve, reject) => {
      const fail = (): void => reject(new Error(explainFailure(description)));
      this.#channel.onopen = () => resolve();
      this.#channel.onclose = fail;
      setTimeout(fail, secondsToOpen * 1000);
    });
  }

  send(datagram: Uint8Array<ArrayBuffer>): void {
    if (this.#channel.readyState === "open" && this.#channel.bufferedAmount < mostBytesWaiting)
      this.#channel.send(datagram);
  }

  /**
   * Calls `frame` for each animation frame, until the channel is closed. While the browser gives none, as in a hidden
   * tab, the server's datagrams set the pace, so that the player stays in the match. `isSeen` is then false.
   */
  everyFrame(frame: (isSeen: boolean) => void): void {
    let lastAt = performance.now();
    const run = (isSeen: boolean): void => {
      frame(isSeen);
      lastAt = performance.now();
    };
    const wake = (): void => {
      if (performance.now() - lastAt > (document.hidden ? hiddenFrameInterval : 1000)) run(false);
    };
    // A browser that is short of time puts frames before messages. So the next frame is asked for only by a message,
    // which waits its turn behind the datagrams that have arrived.
    const queue = new MessageChannel();
    const animate = (): void => {
      if (this.#wake !== wake) return queue.port1.close();
      queue.port2.postMessage(null);
      run(!document.hidden);
    };
    queue.port1.onmessage = () => requestAnimationFrame(animate);
    // It notices a lost server, which sends nothing to be woken by.
    const timer = setInterval(() => (this.#wake === wake ? wake() : clearInterval(timer)), 500);
    this.#wake = wake;
    requestAnimationFrame(animate);
  }

  close(): void {
    this.#wake = this.onDatagram = undefined;
    this.#connection.close();
  }
}
