#pragma once

#include <tickback/trace.hpp>
#include <tickback/view.hpp>

#include "entity/store/entities.hpp"

namespace tb {

class Client;
class ReplayObservers;
class Server;

/// Is told of shots and corrections as they happen, on a server or a client. Arguments
/// last only for the call.
class Tracer {
 public:
  enum class Among : std::uint8_t { all, owned };

  struct Cast : CapturedShot {
    Tick command;
    const Hitboxes& tested;  ///< Those that the ray could have touched, and perhaps others.
    const Slots& slots;

    [[nodiscard]] Duration view_age() const;
    /// The entity nearest to a ray's direction, or to where a projectile ended.
    [[nodiscard]] EntityId nearest_missed(Among among) const;
  };

  struct Difference {
    ClientId client;
    Tick since, until;
    EntityId entity;
    const Layout& layout;
    const FieldLayout& field;
    Codes predicted, actual;  ///< All of the entity's scalars.
  };

  virtual ~Tracer() = default;

  [[nodiscard]] virtual bool is_listening() const { return true; }
  virtual void on_ray(const Cast& cast) = 0;
  virtual void on_reported_ray(const TracedRay& /*ray*/) {}
  virtual void on_correction(const Difference& /*difference*/) {}
  virtual void on_cause(const TracedCause& /*cause*/) {}

 protected:
  /// This must outlive the client.
  void trace(Client& client);
  [[nodiscard]] static ReplayObservers& observers_of(Server& server);
};

/// What a recorder may ask its server for.
class TraceSource {
 public:
  virtual ~TraceSource() = default;

  [[nodiscard]] virtual std::vector<Vec3> level_triangles() const = 0;
  [[nodiscard]] virtual std::vector<TracedLink> links() const = 0;
  /// Counts that only grow. The first call starts the counting.
  [[nodiscard]] virtual std::vector<std::uint64_t> traffic_counts() = 0;
  /// Takes the difference of two results of `traffic_counts`.
  [[nodiscard]] virtual TracedTraffic traffic(std::span<const std::uint64_t> counts) const = 0;
};

}  // namespace tb
