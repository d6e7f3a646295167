#pragma once

#include <list>
#include <optional>
#include <tickback/client.hpp>
#include <tickback/demo.hpp>
#include <tickback/recorder.hpp>
#include <tuple>

#include "weapon.hpp"

namespace how_to {

inline constexpr std::uint32_t killcam_tag = 1;
inline constexpr std::chrono::seconds clip_length{2};

struct KillcamGame : WeaponGame {
  struct Killcam {
    tb::ClientId killer, victim;
    tb::Tick cut_at;
    std::future<std::vector<std::uint8_t>> clip = {};
    bool is_wanted = true;
  };

  void on_kill(tb::Server& server, tb::ClientId killer, tb::ClientId victim) override {
    killcams.push_back({killer, victim, server.tick() + server.rate().hz / 2});
  }

  void tick_world(tb::Server& server) override {
    recorder.keep(clip_length);
    recorder.attach(server);
    for (Killcam& killcam : killcams) {
      if (server.tick() >= killcam.cut_at && !killcam.clip.valid())
        killcam.clip = recorder.cut(killcam.killer, clip_length, killcam.victim);
    }
    killcams.remove_if([&](Killcam& killcam) { return send_if_ready(server, killcam); });
  }

  static bool send_if_ready(tb::Server& server, Killcam& killcam) {
    if (!killcam.clip.valid() || killcam.clip.wait_for(tb::Duration{}) == std::future_status::timeout)
      return false;
    const std::vector<std::uint8_t> clip = killcam.clip.get();
    // Sending fails only if the victim is far behind, and then it can do without.
    if (killcam.is_wanted && !clip.empty()) std::ignore = server.send_bulk(killcam.victim, killcam_tag, clip);
    return true;
  }

  void leave(tb::Server& /*server*/, tb::ClientId client, const tb::Disconnect& /*why*/) override {
    for (Killcam& killcam : killcams) killcam.is_wanted &= killcam.victim != client;
  }

  void begin(tb::Server& /*server*/) override {
    for (Killcam& killcam : killcams) killcam.is_wanted = false;
  }

  tb::Recorder recorder;
  std::list<Killcam> killcams;
};

/// A client calls this after each `update`. It returns a playback in the frame in which a clip arrives.
inline std::optional<tb::Playback> receive_killcam(const tb::Client& client, tb::Game& game) {
  for (const tb::BulkTransfer& transfer : client.bulk_transfers()) {
    if (transfer.tag != killcam_tag || !transfer.is_complete()) continue;
    tb::Result<tb::Demo> clip = tb::Demo::from_clip({transfer.bytes.begin(), transfer.bytes.end()});
    if (!clip) continue;
    if (tb::Result<tb::Playback> playback = tb::Playback::open(*clip, game)) return std::move(*playback);
  }
  return std::nullopt;
}

}  // namespace how_to
