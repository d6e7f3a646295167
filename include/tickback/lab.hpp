#pragma once

#include <map>
#include <memory>
#include <tickback/client.hpp>
#include <tickback/export.hpp>
#include <tickback/scenario.hpp>
#include <tickback/server.hpp>
#include <tickback/shots.hpp>

namespace tb {

/// Plays one client: a bot, a script or a test. The times are those of that client's own clock.
class TB_API Pilot {
 public:
  virtual ~Pilot() = default;

  /// The instance of the game that this pilot's client runs.
  [[nodiscard]] virtual Game& game() = 0;
  /// Called before each of the client's updates, to give it input.
  virtual void before_frame(Client& /*client*/, Time /*now*/) {}
  /// Called after each of the client's updates, to inspect the frame.
  virtual void after_frame(Client& /*client*/, Time /*now*/) {}
};

/// What a lab measures of any game.
struct LabResults {
  /// One second's totals, summed over the clients.
  struct Second {
    std::uint64_t corrections = 0;
    std::uint64_t bytes_down = 0, bytes_up = 0;
  };

  Duration elapsed{};
  Duration added_delay{};  ///< The mean of `ClientStats::added_delay`, over the clients and the time that
                           ///< they played.
  ServerStats server;
  std::vector<ClientStats> clients;    ///< In the order added.
  std::vector<FieldCost> field_costs;  ///< Empty without `ServerConfig::measure_fields`.
  std::map<std::string, std::uint64_t, std::less<>> corrections_by_field;
  std::vector<Second> seconds;
  /// Every call of `View::raycast` in a step, compared between the two ends. A ray's only target is what it
  /// hit.
  ShotTotals shots;
};

/// A whole match in virtual time: the real Server and Clients, handshakes and encryption included, over
/// simulated links. One seed and one sequence of calls give one result, on any machine.
class TB_API Lab {
 public:
  /// `game` is the server's instance, and must outlive the lab. All keys come from `seed`. If the
  /// environment variable TICKBACK_RECORD_LABS names a folder, the match is recorded there.
  [[nodiscard]] static Result<Lab> create(Game& game, ServerConfig config, Bytes level = {},
                                          std::uint64_t seed = 1);

  Lab(Lab&& other) noexcept;
  Lab& operator=(Lab&& other) noexcept;
  ~Lab();

  /// Adds a client, and returns its number: 0 for the first. `pilot` must outlive the lab.
  Result<std::size_t> add(Pilot& pilot, const Seat& seat = {}, ClientConfig config = {});
  /// Gives a client another link, frame rate or clock from now on.
  Result<> reseat(std::size_t client, const Seat& seat);
  /// The server runs no tick for this long.
  void stall_server(Duration length);

  void run(Duration length);
  /// Runs until every client is playing or has given up, for a minute at most. True if all play.
  bool run_until_playing();
  /// Has every client leave, and runs until all have gone, so that nothing is in flight.
  void finish();

  /// On the server's clock, which begins at zero.
  [[nodiscard]] Time now() const;
  [[nodiscard]] Server& server();
  [[nodiscard]] Client& client(std::size_t number);
  [[nodiscard]] LabResults results() const;

 private:
  class TB_HIDDEN Impl;
  explicit Lab(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
