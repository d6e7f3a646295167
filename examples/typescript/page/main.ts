import * as tb from "tickback";
import { duel, Input, Player, Shot } from "./game.js";

const [canvas, status] = [document.querySelector("canvas"), document.querySelector("p")];
const pen = canvas?.getContext("2d");
if (!canvas || !pen || !status) throw new Error("the page has no canvas");
const held = { pointer: { x: 0, y: 0, z: 0 }, run: false, fire: false };
canvas.onpointermove = (event) => (held.pointer = { x: event.offsetX - 300, y: 300 - event.offsetY, z: 0 });
onpointerdown = onpointerup = (event) => (held.fire = event.type === "pointerdown");
onkeydown = onkeyup = (event) => event.code === "KeyW" && (held.run = event.type === "keydown");
pen.setTransform(1, 0, 0, -1, 300, 300);

const client = await tb.connect(duel);
let seen = 0;
client.everyFrame((isSeen) => {
  const aim = tb.anglesOf(tb.subtract(held.pointer, client.view().self(Player)?.position ?? held.pointer));
  client.input(Input, { aim, run: held.run && isSeen, fire: held.fire && isSeen });
  client.update();
  const view = client.view();
  pen.fillStyle = "#10141c70"; // What was drawn before fades out.
  pen.fillRect(-300, -300, 600, 600);
  for (const {
    id,
    state: { position },
  } of view.all(Player)) {
    pen.fillStyle = view.owner(id) === client.id ? "orange" : "skyblue";
    pen.fill(new Path2D(`M${position.x},${position.y - 16}a16,16 0 1,0 0.01,0`));
  }
  for (const [event, { from, to, victim }] of client.events(Shot)) {
    if (event.status !== "started") continue;
    pen.strokeStyle = victim ? "red" : "white";
    pen.stroke(new Path2D(`M${from.x},${from.y}L${to.x},${to.y}`));
    if (victim && event.source === client.id) ++seen;
  }
  status.textContent = `${client.state}: ${seen} hits on screen, ${view.self(Player)?.hits ?? 0} on the server`;
});
