// The rules, which run in the page and on the server. Players run on a plane, and a hit knocks its victim back.
import * as tb from "tickback";

export const Input = tb.command("input", {
  aim: tb.angles({ latch: "look" }),
  run: tb.bool({ latch: "button" }),
  fire: tb.bool({ latch: "trigger" }),
});
export const Player = tb.entity(
  "player",
  {
    position: tb.vec3(1 / 256, 4096, { lerp: true }),
    cooldown: tb.int(0, 32, { ownerOnly: true }),
    hits: tb.int(0, 1_000_000, { setByServer: true }),
  },
  { perClient: 1, hitboxes: [{ shape: "sphere", at: "position", radius: 16 }] },
);
export const Shot = tb.event("shot", { from: tb.vec3(1 / 8, 8192), to: tb.vec3(1 / 8, 8192), victim: tb.entityId() });
const Knock = tb.effect("knock", { push: tb.vec3(1 / 8, 64) });

export const duel: tb.Game = {
  types: [Input, Player, Shot, Knock],
  step(step) {
    // On both ends. The client predicts it, and replays it after a correction.
    const me = step.self(Player);
    const input = step.input(Input);
    if (!me) return;
    for (const { push } of step.effects(Knock)) me.position = tb.add(me.position, push);
    if (input.run) me.position = tb.add(me.position, tb.scale(tb.forward(input.aim), 200 * step.dt));
    if (tb.length(me.position) > 280) me.position = tb.scale(tb.normalize(me.position), 280);
    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0) return;
    me.cooldown = 32;
    const from = step.drawn(Player)?.position;
    if (!from) return;
    const screen = step.view(); // The frame that the player saw, even on the server.
    const hit = screen.raycast(from, tb.forward(input.aim), { range: 600 });
    step.emit(Shot, { from, to: hit.point, victim: hit.entity });
  },
  join(server, client) {
    server.spawn(Player, { position: tb.scale(tb.forward({ pitch: 0, yaw: client * 137 }), 200) }, client);
  },
  resolve(server) {
    // On the server only, after all steps.
    for (const [{ source }, { from, to, victim }] of server.events(Shot)) {
      if (!server.find(Player, victim)) continue;
      for (const shooter of server.ownedBy(Player, source)) ++shooter.state.hits;
      server.apply(server.owner(victim), Knock, { push: tb.scale(tb.normalize(tb.subtract(to, from)), 12) });
    }
  },
};
