/** By the text of tb::to_string(Disconnect::Reason). */
const sentences = new Map(
  Object.entries({
    left: "You left the match.",
    "timed out": "The connection to the server was lost.",
    kicked: "You were kicked from the server.",
    "the server shut down": "The server has shut down.",
    "the server is full": "The server is full.",
    "replaced by a newer connection": "You joined from another tab, so this one has left the match.",
    "different protocol versions": "The server has another version of the game. Reload this page.",
    "different games": "The server has another version of the game. Reload this page.",
    "the level did not load": "The map could not be loaded.",
    refused: "The server did not let you in.",
    "a registered player needed the seat": "A registered player needed your seat.",
  }),
);

/** Says why a match ended. `detail` comes from the server, so show the result as text. */
export function describeEnding(reason = "", detail = ""): string {
  const sentence = sentences.get(reason) ?? `The connection has ended: ${reason}.`;
  return detail ? `${sentence} (${detail})` : sentence;
}
