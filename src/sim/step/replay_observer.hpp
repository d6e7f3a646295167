#pragma once

#include "protocol/command/view_stamp.hpp"
#include "protocol/control/messages.hpp"
#include "sim/step/tracer.hpp"
#include "sim/step/tunings.hpp"
#include "sim/view/rewinder.hpp"

namespace tb {

class ReplayObservers;

/// Receives from a server, in order, everything needed to replay a match as each player saw it. Arguments
/// last only for the call. An observer must not call the server.
class ReplayObserver {
 public:
  /// One step, which is about to run.
  struct Command {
    ClientId client;
    Tick due;
    Codes input;
    Codes predicted_state;  ///< The state that the step starts from: the outcome of the command of `due - 1`.
    ViewStamp stamp;        ///< The view stamp after the lag compensation limits were applied.
    RewindBasis basis = RewindBasis::packets;
    bool clamped = false;
    bool is_neutral = false;
    std::int64_t forfeited_ticks = 0;  ///< Added to the ticks that `Step::history` is asked for.
    /// How its frame drew the client's own entities. It is empty if they were between two of the server's
    /// states.
    Codes own_pose{};
  };

  ReplayObserver() = default;
  ReplayObserver(const ReplayObserver&) = delete;
  ReplayObserver& operator=(const ReplayObserver&) = delete;
  virtual ~ReplayObserver();

  /// Stops observing the server, if it is attached to one, and calls `end`.
  void detach();

  /// Called first, and followed by calls for the current level, tunings and clients. The three arguments last
  /// until `end`.
  virtual void begin(const TypeRegistry& registry, const Slots& slots, const SessionParameters& params) = 0;
  /// Called when a level starts. Every entity is gone, and no client plays until `on_client` says so.
  virtual void on_level(Tick tick, Bytes level) = 0;
  virtual void on_tuning(const Tunings::Entry& entry) = 0;
  /// Called when a client starts or stops playing, or changes team.
  virtual void on_client(ClientId client, bool plays, const PlayerName& name, Team team) = 0;
  /// Called for each effect that the next command runs.
  virtual void on_effect(ClientId client, Tick applied_at, const Item& effect) = 0;
  virtual void on_command(const Command& command) = 0;
  virtual void on_event(const EventHeader& header, ClientId about, const Item& event) = 0;
  /// Called for each message that is broadcast. Messages to a single client are not observed.
  virtual void on_message(const Item& message) = 0;
  /// Called at the end of each tick. `state` is the snapshot state; only its `live` records are valid.
  virtual void on_tick(Tick tick, Codes state, Entries live) = 0;
  /// Called when a set of sleepers has a new version, and for each set after `begin`. With no client, it is
  /// the server's own. The set lasts until that client stops playing, the level changes or the observer ends.
  virtual void on_sleepers(ClientId client, const Sleepers& sleepers) = 0;
  /// Called before the first tick that runs at another speed, in thousandths of real time.
  virtual void on_time_scale(Tick tick, int per_mille) = 0;
  /// Called for each snapshot packet that is sent, after `on_tick` for its tick.
  virtual void on_packet(ClientId client, const SnapshotPacket& packet, Entries entries) = 0;
  /// Called last, when the observer is detached or its server is being destroyed.
  virtual void end() = 0;
  /// Whoever is to be told of shots and corrections, if anyone.
  [[nodiscard]] virtual Tracer* tracer() { return nullptr; }

 protected:
  /// Null unless it is attached, and so also during `end`.
  [[nodiscard]] TraceSource* trace_source() const;

 private:
  friend ReplayObservers;

  ReplayObservers* server_ = nullptr;
};

/// One server's replay observers. The server and an observer may be destroyed in either order.
class ReplayObservers {
 public:
  /// `source` must outlive it.
  ReplayObservers(TraceSource& source, Memory memory) : source_(&source), observers_(memory) {}
  ReplayObservers(const ReplayObservers&) = delete;
  ReplayObservers& operator=(const ReplayObservers&) = delete;
  ~ReplayObservers() {
    while (!observers_.empty()) observers_.back()->detach();
  }

  /// Attaches the observer, after detaching it from any other server. Returns false if it was already here.
  [[nodiscard]] bool add(ReplayObserver& observer) {
    if (observer.server_ == this) return false;
    observer.detach();
    observers_.push_back(&observer);
    observer.server_ = this;
    return true;
  }

  [[nodiscard]] bool empty() const { return observers_.empty(); }
  [[nodiscard]] auto begin() const { return observers_.begin(); }
  [[nodiscard]] auto end() const { return observers_.end(); }

  /// Calls `visit` with the Tracer of each observer that has one.
  template <class Visit>
  void for_each_recorder(const Visit& visit) const {
    for (ReplayObserver* observer : observers_) {
      if (Tracer* tracer = observer->tracer()) visit(*tracer);
    }
  }

  /// A lab's is not among the observers, whose mere presence makes a server do more work.
  Tracer* lab_tracer = nullptr;

 private:
  friend ReplayObserver;

  TraceSource* source_;
  Vector<ReplayObserver*> observers_;
};

inline ReplayObserver::~ReplayObserver() {
  if (server_ != nullptr) std::erase(server_->observers_, this);
}

inline TraceSource* ReplayObserver::trace_source() const {
  return server_ != nullptr ? server_->source_ : nullptr;
}

inline void ReplayObserver::detach() {
  if (server_ == nullptr) return;
  std::erase(std::exchange(server_, nullptr)->observers_, this);
  end();
}

}  // namespace tb
