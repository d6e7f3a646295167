#pragma once

#include "server/tick/tick_loop.hpp"

namespace tb {

/// The parts of a server. Each part uses only those that are declared before it.
class Server::Impl final : public TraceSource {
 public:
  Impl(Game& rules, ServerConfig first_config, const SessionParameters& parameters, TypeRegistry types,
       Slots all_slots, Time now)
      : game(rules),
        config(std::move(first_config)),
        params(parameters),
        registry(std::move(types)),
        slots(std::move(all_slots)),
        sessions({config, params, registry, world, tunings, observers, stats}, now) {}

  /// The result lasts until the next message is packed or read.
  [[nodiscard]] Item pack_message(TypeKey key, const void* message) {
    const Item item = sessions.message_codec().pack(key, message);
    clamped_values.note(item.clamped);
    return item;
  }

  [[nodiscard]] std::vector<Vec3> level_triangles() const override;
  [[nodiscard]] std::vector<TracedLink> links() const override;
  [[nodiscard]] std::vector<std::uint64_t> traffic_counts() override;
  [[nodiscard]] TracedTraffic traffic(std::span<const std::uint64_t> counts) const override;

  /// Queues one of the game's messages, which `bytes` holds. Returns false if there is no room.
  [[nodiscard]] bool send_message(Peer& peer, const Item& item, Bytes bytes) {
    const bool is_queued = peer.send_game_message(bytes);
    if (FieldMeter* meter = replication.meter(); meter != nullptr && is_queued)
      meter->add_message(item.type, bytes.size());
    return is_queued;
  }

  Game& game;
  ServerConfig config;
  SessionParameters params;
  TypeRegistry registry;
  Slots slots;
  ServerStats stats;  ///< Its command counts cover only the clients that have left.

  History snapshots{params.history_ticks(), SlotRemap::first_size, registry.memory};
  Tunings tunings{registry};
  ServerWorld world{slots, tunings, params};
  ItemCodec effect_codec{registry.effects, registry.memory};
  ClampedValues clamped_values{config.hooks};
  ReplayObservers observers{*this, registry.memory};

  Simulation simulation{game, registry, slots, world, snapshots, tunings, params, observers, clamped_values};
  Sessions sessions;
  ReplicationWriter replication{{game, config, params, registry, world.entities(), snapshots,
                                 simulation.ticks(), world.sleeping().records(), simulation.event_queue(),
                                 sessions.teams(), observers, simulation.curves()}};
  TickLoop loop{{config, params, sessions, simulation, replication, observers, stats}};

  bool is_paused = false;
  int time_scale_per_mille = GameClock::full_speed;  ///< While it is not paused.

  // These catch calls that the game must not make from a hook.
  bool is_updating = false;
  bool is_stepping = false;
};

}  // namespace tb
