#pragma once

#include <tickback/server.hpp>

#include "server/input/client_prediction.hpp"
#include "server/input/effect_queue.hpp"
#include "server/input/server_field_log.hpp"
#include "server/replication/replication_writer.hpp"

namespace tb {

/// What the server keeps about a client that is playing. It lasts for one level.
struct Player {
  Player(const TypeRegistry& registry, const Entities& entities, const SessionParameters& params,
         ClientId client, Duration smoothing, Tick joined)
      : id(client),
        commands(registry.command().exact, params, joined, registry.memory),
        effects(registry.effects, registry.memory),
        limits(params, entities.slots()),
        replication(entities, params),
        after_command(params.predicted_history_ticks() + 2, entities.slots().predicted_size(),
                      registry.memory),
        predicted_state(entities.slots().predicted_size(), unknown_life, registry.memory),
        server_fields(entities.slots(), params.ticks_in(longest_rewind) + params.history_ticks()),
        prediction(entities.slots(), registry.command().exact, params, after_command, smoothing),
        replayed_state(entities.slots().predicted_size(), unknown_life, registry.memory) {}

  /// The snapshot packets that the client was sent lately.
  [[nodiscard]] const SnapshotLog& sent() const { return replication.baselines.sent(); }

  /// The server fields that a frame knew of. If its view stamp names no packet that is kept, they are the
  /// newest.
  [[nodiscard]] Codes server_fields_in(const ViewStamp& stamp) const {
    const SnapshotPacket* packet = sent().find(stamp.state_packet);
    return packet != nullptr ? server_fields.at(packet->tick) : server_fields.newest();
  }

  // A player is some sixty cache lines, so each phase of a tick prefetches only the members that it uses.
  void prefetch_for_packet() const { prefetch_each(commands, replication.baselines); }
  void prefetch_for_step() const {
    prefetch_each(id, commands, effects, limits, view, previous_view, replication.relevancy, sent(),
                  after_command, predicted_state, server_fields, prediction, last_command, counts, view_age);
  }
  void prefetch_for_snapshot() const {
    prefetch_each(id, commands, effects, limits, view, replication.relevancy, replication.baselines,
                  replication.acks_until, predicted_state, server_fields, counts, view_age);
  }

  ClientId id;
  CommandQueue commands;
  EffectQueue effects;
  LagCompensationLimits limits;
  /// The views that `limits` allowed for the last two commands.
  std::optional<LagCompensationLimits::AllowedView> view, previous_view;
  ClientReplication replication;
  History after_command;         ///< Its predicted state after each recent command.
  Vector<Code> predicted_state;  ///< Its own entities, as they were last quantized.
  /// How many codes of `predicted_state` reach to its last live entity's end.
  std::size_t predicted_size_in_use = 0;
  ServerFieldLog server_fields;
  ClientPrediction prediction;
  /// The copies of its entities that replays run on, as they were last quantized.
  Vector<Code> replayed_state;
  Tick last_command;
  bool is_in_command = false;        ///< If so, its entities have the server fields that the client knows.
  bool knows_server_fields = false;  ///< Those in `predicted_state` are the true ones, as they mostly are.
  CommandCounts counts;
  std::int64_t waited_ticks = 0;  ///< How long its last command waited between arriving and running.
  Duration view_age{};            ///< How old that command's view was when it ran.
};

}  // namespace tb
