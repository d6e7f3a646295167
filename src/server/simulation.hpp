#pragma once

#include "server/event_feed.hpp"
#include "server/player.hpp"
#include "sim/lists.hpp"
#include "sim/stepper.hpp"
#include "sim/tap.hpp"

namespace tb {

/// The server's world: its entities, their history, and the commands that move them.
class Simulation final : Stepper {
 public:
  /// The references must outlive it.
  Simulation(const Catalog& catalog, Entities& entities, History& seen, const Tunings& tunings,
             const Terms& terms);

  void begin_tick(Tick tick) { tick_ = tick; }
  void prefetch_for_step(const Player& player) const;
  /// No turn if the player has no command to run.
  [[nodiscard]] Turn begin_command(Player& player, Rewind rewind, bool first_of_tick);
  /// After the game's turn.
  void end_command();
  /// An event of the server's own.
  void emit(TypeKey key, const void* event, ClientId about);
  /// Rounds a player's entities, as `resolve` left them, into its own frame.
  void record(Player& player);
  /// Then does so for the rest, and adds the tick to the history.
  void end_tick();
  /// Despawns everything and forgets the past.
  void clear();

  [[nodiscard]] Tick tick() const { return tick_; }
  /// At the last tick that was recorded.
  [[nodiscard]] Entries live() const { return live_; }
  /// A layer of those for each tick.
  [[nodiscard]] const LayerLog& ticks() const { return ticks_; }
  void set_tap(Tap* tap) { tap_ = tap; }
  /// Everyone, as they were at a recorded tick. It lasts until the next call.
  [[nodiscard]] View past(Tick tick);
  [[nodiscard]] Lists<Event>& events() { return events_; }
  [[nodiscard]] EventFeed& event_feed() { return event_feed_; }
  [[nodiscard]] std::string_view last_out_of_range() const { return last_out_of_range_; }
  void add_to(ServerStats& stats) const;

 private:
  void count_command() const;
  void pose_frame(Frame frame, Scene& scene) override;
  void pose_history(Tick tick, Scene& scene) override;
  void on_event(const Item& event) override;
  void note(const FieldLayout* out_of_range);
  void add_event(const EventHeading& heading, ClientId about, const Item& event);
  void tell_tap() const;
  [[nodiscard]] Tap::Command::Basis basis_for(const StampGuard::Ruling& ruling) const;

  Entities& entities_;
  Terms terms_;

  Tick tick_, recorded_;
  Tap* tap_ = nullptr;
  History& seen_;
  RoughPlaces rough_places_;
  LayerLog ticks_;
  Vector<Entry> live_;
  Vector<EntityId> recorded_ids_;  ///< Of unowned slots, which mostly rest.
  Scene past_;
  Lists<Event> events_;
  EventFeed event_feed_;
  Vector<Code> scratch_;

  // Of the step that is running.
  Player* player_ = nullptr;
  Rewind rewind_ = Rewind::exact;
  CommandQueue::Command command_;
  bool used_clamped_view_ = false;

  std::uint64_t state_hash_ = 0;
  std::uint64_t values_out_of_range_ = 0;
  std::string_view last_out_of_range_;
};

}  // namespace tb
