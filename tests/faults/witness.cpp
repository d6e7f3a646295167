#include "faults/witness.hpp"

#include <algorithm>
#include <cmath>

namespace tb::medley {
namespace {

constexpr std::size_t frames_kept = 256, commands_kept = 8192;

}  // namespace

void Circumstances::breach(const std::string& what) const {
  if (findings->breaches.size() == 20) return;
  findings->breaches.push_back("seed " + std::to_string(seed) + " at " +
                               std::to_string(to_seconds(lab->now().time_since_epoch())) + " s: " + what);
}

Witness::Witness(const Circumstances& match, const Medley::Shape& shape, std::size_t its_number,
                 bool is_honest)
    : number(its_number),
      match_(match),
      game_(shape),
      random_(match.seed, 1000 + its_number),
      is_honest_(is_honest),
      excused_until_(match.lab->now()) {}

void Witness::check(bool holds, std::string_view promise) const {
  if (!holds) match_.breach("client " + std::to_string(number) + ": " + std::string(promise));
}

bool Witness::is_calm() const { return is_honest_ && match_.lab->now() > excused_until_ + recovery; }

void Witness::before_frame(Client& client, Time /*now*/) {
  input_ =
      match_.is_over ? Input{.aim = input_.aim, .is_given = true} : fidget(input_, client.view(), random_);
  client.input(input_);
  if (!match_.is_over && random_.chance(0.01) && client.send(Note{notes_sent_ + 1, {}})) ++notes_sent_;
}

void Witness::after_frame(Client& client, Time /*now*/) {
  ++match_.findings->frames;
  for (const auto [from, note] : client.messages<Note>())
    check(note.number == ++notes_heard_, "a message comes once, and in order");
  for (const BulkTransfer& transfer : client.bulk_transfers()) check_bulk(transfer, bulk_down);
  if (client.state() < Client::State::playing) excuse_until(match_.lab->now() + time_to_settle);
  if (!is_calm()) last_excused_command_ = client.tick();

  check_corrections(client.corrections());
  remember_frame(client);
  check_view(client.view());
  for (const auto [event, shot] : client.events<Shot>()) {
    check_order(event);
    if (event.confirmed()) check_shot(event, shot);
  }
}

std::vector<std::uint8_t> bulk_of(std::size_t size) {
  std::vector<std::uint8_t> bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>(i % 251);
  return bytes;
}

void Witness::check_bulk(const BulkTransfer& transfer, BulkCounts& counts) const {
  if (!transfer.is_incoming || !transfer.is_complete()) return;
  ++match_.findings->bulk_transfers;
  check(transfer.tag == counts.arrived++ && std::ranges::equal(transfer.bytes, bulk_of(transfer.size)),
        "a bulk transfer comes once, in order and whole");
}

void Witness::remember_frame(const Client& client) {
  if (client.view().self<Runner>() == nullptr) return;
  const Tick oldest = std::max(newest_command_ + 1, client.tick() - 600);
  for (Tick command = oldest; command <= client.tick(); ++command) {
    const auto frame = std::find_if(frames_.rbegin(), frames_.rend(),
                                    [&](const Frame& one) { return one.number == client.frame_of(command); });
    if (frame != frames_.rend()) aimed_in_[command] = frame->sight;
  }
  newest_command_ = client.tick();
  frames_.push_back(
      {client.frame(), Sight::of(client.view(), client.look<Input>().aim, game_.shape.has_yard)});
  if (frames_.size() > frames_kept) frames_.pop_front();
  while (aimed_in_.size() > commands_kept) aimed_in_.erase(aimed_in_.begin());
}

void Witness::check_view(const View& view) {
  const auto* me = view.self<Runner>();
  if (me == nullptr) {
    view_time_ = {};
    return;
  }
  check(view.time() >= std::exchange(view_time_, view.time()), "the view never goes back");
  for (const auto [id, runner] : view.all<Runner>()) {
    check(std::isfinite(runner.position.x + runner.position.y), "all that is drawn is finite");
    check(runner.position.z == floor_after(runner.teleports),
          "nothing is drawn between the ends of a teleport");
    if (&runner == me) continue;
    check(runner.steps == 0, "an owner's fields reach nobody else");
    check(runner.secret == 0 || runner.secret == me->secret, "a team's fields reach no other team");
  }
}

void Witness::check_corrections(std::span<const Correction> corrections) {
  if (corrections.empty()) return;
  ++match_.findings->corrections;
  const auto names = [&](std::string_view field) {
    return std::ranges::find(corrections, field, &Correction::field) != corrections.end();
  };
  const bool missed_something =
      names("runner.steps") || names("runner.neutral_steps") || names("runner.tuning_sum");
  // A new life's fields are not listed, but what its knock did to a ball is.
  const bool was_knocked = names("runner.knocks") || (!corrections.front().field.starts_with("runner") &&
                                                      match_.lab->now() < knocked_at + 10s);
  // Anyone may change what is in the yard.
  const bool is_of_yard = std::ranges::none_of(corrections, [](const Correction& one) {
    return one.field.starts_with("runner") || one.field.starts_with("ball");
  });
  if (!was_knocked && !missed_something && !is_of_yard && is_honest_) {
    const Correction& first = corrections.front();
    check(false, "no correction is without a cause, but " + std::string(first.field) + " went from " +
                     std::string(first.predicted.view()) + " to " + std::string(first.actual.view()));
  }
  check(!missed_something || is_excused(corrections.front().tick),
        "on a good link, no command starves and no tuning is late");
}

void Witness::check_order(const Event& event) {
  if (event.started()) {
    check(event.id > std::exchange(last_started_, event.id), "an event starts once");
    open_events_.insert(event.id);
  } else {
    check(open_events_.erase(event.id) == 1, "an event that started gets one verdict");
  }
}

void Witness::check_shot(const Event& event, const Shot& shot) {
  check(shots_heard_.emplace(event.source, event.tick).second, "a shot is heard once");
  if (event.source != client().id() || !is_honest_) return;
  if (shot.clamped) {
    ++match_.findings->shots_clamped;
    return check(is_excused(event.tick), "on a good link, no view is clamped");
  }
  const auto aimed = aimed_in_.find(event.tick);
  if (aimed == aimed_in_.end()) return;  // In the first frames of a level, which show nothing.
  const Sight& drawn = aimed->second;
  ++match_.findings->shots_compared;
  match_.findings->hits += shot.sight.victim ? 1 : 0;
  check(shot.sight.others == drawn.others, "the server poses others as the frame drew them");
  check(shot.sight.eye == drawn.eye, "a shot starts where the frame drew the eye, knocked or not");
  check(shot.sight.victim == drawn.victim, "what you saw is what you hit");
}

void Witness::check_agreement(Server& server, const Medley& judge) {
  check(client().state() == Client::State::playing, "everyone who is connected ends up playing");
  const View view = client().view();
  const auto* me = view.self<Runner>();
  const Runner* truth = server.owned_by<Runner>(client().id()).first();
  check(me != nullptr && truth != nullptr && game_.level == judge.level, "a player is in the server's level");
  if (me == nullptr || truth == nullptr || !is_honest_) return;

  check(me->position == truth->position && me->shots == truth->shots,
        "a player ends where the server has it");
  check(open_events_.empty(), "every event gets its verdict");
  check(notes_heard_ == notes_to_it && notes_sent_ == notes_from_it, "every message arrives");
  const auto own_shots = std::distance(shots_heard_.lower_bound({client().id(), truth->joined_at}),
                                       shots_heard_.lower_bound({client().id(), server.tick()}));
  check(own_shots == truth->shots, "each shot that the server fired is confirmed");
  check(client().tuning<Tuning>().thrust == server.tuning<Tuning>().thrust, "every tuning arrives");
  for (const auto [id, runner] : view.all<Runner>()) {
    const Runner* real = server.find<Runner>(id);
    check(real != nullptr, "nobody is shown whom the server does not have");
    check(real == nullptr || distance(real->position, runner.position) < 0.125F,
          "others rest where the server has them");
  }
  for (const auto [id, runner] : server.all<Runner>()) {
    const bool is_near = distance(runner.position, me->position) < judge.shape.focus_radius - 1;
    check(!is_near || view.find<Runner>(id) != nullptr, "everyone in focus is shown");
  }
  for (const auto [id, drone] : server.all<Drone>()) {
    const auto* drawn = view.find<Drone>(id);
    const bool is_near = distance(drone.position, me->position) < judge.shape.focus_radius - 1;
    check(drawn != nullptr ? drawn->position == drone.position && drawn->label == drone.label : !is_near,
          "the server's own entities are shown as it has them");
  }
  check(view.all<Ball>().empty(), "what has gone is not shown");
  if (judge.shape.has_yard) check_yard(server, view, judge.shape.focus_radius);
}

void Witness::check_yard(Server& server, const View& view, float focus_radius) const {
  std::map<EntityId, Counted> drawn;
  for_each_in_yard(view, [&](EntityId id, const Counted& body) { drawn.emplace(id, body); });
  for_each_in_yard(server, [&](EntityId id, const Counted& body) {
    const Vec3 position = server.locate(id).position;
    const auto shown = drawn.extract(id);
    if (!shown) {
      return check(distance(position, view.self<Runner>()->position) > focus_radius - 1,
                   "all of the yard that is in focus is shown");
    }
    check(shown.mapped().writes == body.writes, "every write reaches every client");
    check(distance(shown.mapped().position, position) < 1, "the yard rests where the server has it");
    check(view.owner(id) == server.owner(id), "everyone knows who owns what");
  });
  check(drawn.empty(), "nothing is left over in the yard");
}

}  // namespace tb::medley
