#include "support/duel.hpp"

#include <algorithm>
#include <utility>

namespace tb::test {

void Duel::describe(Types& types) const {
  types.command<Input>("input");
  types.entity<Pawn>("pawn", {.per_client = 1}, [](const Pawn& pawn, Hitboxes& out) {
    out.sphere(pawn.head(), 6, Part::head);
    if (!pawn.crouched) out.box(pawn.position, {radius, radius, radius});
  });
  types.entity<Ball>("ball", {.per_client = 2});
  types.entity<Crate>("crate", {.unowned = crates},
                      [](const Crate& crate, Hitboxes& out) { out.sphere(crate.position, 4); });
  types.event<Shot>("shot");
  types.message<Note>("note");
  types.tuning<Tuning>("tuning");
  types.event<Call<Audience::interested>>("shout", Audience::interested);
  types.event<Call<Audience::team>>("radio", Audience::team);
  types.event<Call<Audience::owner>>("thought", Audience::owner);
}

Result<> Duel::load(Bytes blob) {
  if (!blob.empty() && blob[0] == 0xFF) return fail("this level is cursed");
  level.assign(blob.begin(), blob.end());
  return {};
}

void Duel::step(Step& step) const {
  Pawn& me = *step.self<Pawn>();
  const auto& input = step.input<Input>();
  me.position.y += input.run * step.tuning<Tuning>().pace * step.dt();
  me.crouched = input.crouch;

  for (auto [id, ball] : step.own<Ball>()) {
    ball.position.z += 100 * step.dt();
    if (step.tick() >= ball.until) step.despawn(id);
  }
  if (input.toss) step.spawn(Ball{me.position, step.tick() + step.rate().hz});

  if (me.cooldown > 0) --me.cooldown;
  if (!input.fire || me.cooldown > 0) return;
  me.cooldown = static_cast<int>(step.rate().ticks_in(reload));
  const View view = step.view();
  const Hit hit = view.raycast({view.self<Pawn>()->position, forward(input.aim), 100'000});
  step.emit(Shot{hit.entity, hit.part, view.clamped()});
}

void Duel::join(Server& server, ClientId client) {
  server.spawn(Pawn{{static_cast<float>(client.seat) * 400, 0, 0}}, client);
}

void Duel::resolve(Server& server) {
  for (const auto [event, shot] : server.events<Shot>()) {
    shots.push_back(shot);
    if (Pawn* victim = server.find<Pawn>(shot.victim)) victim->health = std::max(0, victim->health - 25);
  }
  for (const auto [client, note] : server.messages<Note>()) notes.push_back(note);
  if (each_tick) each_tick(server);
}

void Puppet::before_frame(Client& client, Time /*now*/) {
  if (std::exchange(tap, false)) {
    Input pressed = input;
    pressed.fire = true;
    client.input(pressed);
  }
  client.input(input);
  input.toss = false;
}

void Puppet::after_frame(Client& client, Time now) {
  for (const auto [event, shot] : client.events<Shot>()) {
    (event.source == client.id() ? own_events : other_events).push_back(event);
  }
  for (const auto [from, note] : client.messages<Note>()) notes.push_back(note);
  corrections.insert(corrections.end(), client.corrections().begin(), client.corrections().end());
  if (each_frame) each_frame(now);
}

const Pawn* Puppet::sees(const Puppet& other) const {
  const View view = client().view();
  for (const auto [id, pawn] : view.all<Pawn>()) {
    if (view.owner(id) == other.client().id()) return &pawn;
  }
  return nullptr;
}

std::size_t Puppet::count(Event::Status status) const {
  return static_cast<std::size_t>(std::ranges::count(own_events, status, &Event::status));
}

Match::Match(const ServerConfig& config, std::uint64_t seed, Bytes level, int crates)
    : lab([&] {
        judge.crates = crates;
        return Lab::create(judge, config, level, seed).value();
      }()) {}

Puppet& Match::add(const Seat& seat, const ClientConfig& config) {
  Puppet& puppet = puppets.emplace_back();
  puppet.duel.crates = judge.crates;
  puppet.duel.reload = judge.reload;
  puppet.lab = &lab;
  puppet.number = lab.add(puppet, seat, config).value();
  return puppet;
}

Puppet& Match::join(const Seat& seat) {
  Puppet& puppet = add(seat);
  lab.run_until_playing();
  EXPECT_EQ(puppet.client().state(), Client::State::playing);
  run(2s);
  return puppet;
}

Shot Match::shoot(Puppet& shooter, const std::function<Vec3()>& point) {
  // A look shows in the frame after it is given, so aim at where the point will be by then.
  int frame = 0;
  Vec3 before;
  shooter.each_frame = [&](Time /*now*/) {
    if (++frame == 3) shooter.tap = true;
    if (frame > 2) return;
    const Vec3 offset = point() - shooter.self().position;
    shooter.input.aim = angles_of(offset * 2 - before);
    before = offset;
  };
  const std::size_t earlier = judge.shots.size();
  run(1500ms);
  shooter.each_frame = nullptr;
  EXPECT_EQ(judge.shots.size(), earlier + 1);
  return judge.shots.size() > earlier ? judge.shots.back() : Shot{};
}

}  // namespace tb::test
