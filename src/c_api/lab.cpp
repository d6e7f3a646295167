#include <tickback/lab.hpp>
#include <tickback/step_check.hpp>

#include "c_api/client.hpp"
#include "c_api/server.hpp"
#include "c_api/values.hpp"

namespace tb::c {
namespace {

Seat seat_of(const tb_seat& given) {
  Seat seat = Seat::with(duration_up_to(60s, given.ping, "ping"), duration_up_to(60s, given.jitter, "jitter"),
                         given.loss);
  seat.up.burst_chance = given.burst_chance;
  set_unless_zero(seat.up.burst_length, given.burst_length);
  seat.up.duplicate = given.duplicate;
  seat.up.bytes_per_second = given.bytes_per_second;
  seat.down = seat.up;
  set_unless_zero(seat.fps, given.fps);
  seat.drift = given.drift;
  return seat;
}

struct HostPilot : Pilot {
  HostPilot(HostGame& of, void* user, const tb_seat& given) : end(of, user), seat(given) {
    end.is_driven = true;
  }

  Game& game() override { return end; }
  void before_frame(Client& /*client*/, Time now) override {
    end.show_frame(seat.before_frame, now);
    end.view.take_back();
  }
  void after_frame(Client& /*client*/, Time now) override { end.show_frame(seat.after_frame, now); }

  ClientEnd end;
  tb_seat seat;
};

class HostLab : public Object {
 public:
  static constexpr Kind kind = Kind::lab;

  HostLab(HostGame& game, const tb_server_config& server_config, const tb_lab_config& config)
      : Object(game.context, kind),
        server(game, server_config.user),
        twin(game, config.twin_user),
        check(server, twin),
        lab(create(server_config, config)) {
    server.attach(lab.server());
  }

  /// Host code that runs while the lab does is in a callback of one of its ends.
  void check_idle() const {
    if (server.is_in_callback() || is_running)
      refuse(TB_BUSY, "it cannot be done inside the lab's callbacks");
  }

  ServerEnd server;
  ClientEnd twin;  ///< It never connects.
  StepCheck check;
  std::vector<std::unique_ptr<HostPilot>> pilots;
  Lab lab;
  bool is_running = false;

 private:
  Lab create(const tb_server_config& given, const tb_lab_config& config) {
    server.is_driven = true;
    require(given.level_name == nullptr && !given.withholds_level,
            "in a lab, name the level with tb_server_change_named_level");
    return unwrap(Lab::create(config.check_steps ? static_cast<Game&>(check) : server,
                              server.configure(given), span_of(given.level, given.level_size, "level"),
                              config.seed));
  }
};

HostLab& idle_lab(const Context& context, tb_lab lab) {
  auto& found = context.get<HostLab>(lab.id);
  found.check_idle();
  return found;
}

template <class Run>
auto run_lab(const Context& context, tb_lab lab, Run run) {
  HostLab& found = idle_lab(context, lab);
  const Scoped running(found.is_running, true);
  return run(found.lab);
}

}  // namespace
}  // namespace tb::c

using namespace tb::c;

tb_status tb_lab_create(tb_context* tb, tb_game game, const tb_server_config* server_config,
                        const tb_lab_config* config, tb_lab* lab) {
  return call(tb, __func__, [&](Context& context) {
    present(lab, "lab");
    lab->id = context.adopt(std::make_unique<HostLab>(context.get<HostGame>(game.id),
                                                      read_sized(server_config, "server_config"),
                                                      read_sized(config, "config")));
  });
}

tb_status tb_lab_destroy(tb_context* tb, tb_lab lab) {
  return call(tb, __func__, [&](Context& context) { context.destroy(idle_lab(context, lab)); });
}

tb_status tb_lab_server(tb_context* tb, tb_lab lab, tb_server* server) {
  return call(tb, __func__, [&](Context& context) {
    present(server, "server")->id = context.get<HostLab>(lab.id).server.id();
  });
}

tb_status tb_lab_add(tb_context* tb, tb_lab lab, const tb_client_config* config, const tb_seat* seat,
                     tb_client* client) {
  return call(tb, __func__, [&](Context& context) {
    HostLab& found = idle_lab(context, lab);
    const tb_client_config given = read_sized(config, "config");
    present(client, "client");
    auto pilot = std::make_unique<HostPilot>(found.server.game, given.user, read_sized(seat, "seat"));
    const std::size_t number =
        unwrap(found.lab.add(*pilot, seat_of(pilot->seat), pilot->end.configure(given)));
    pilot->end.attach(found.lab.client(number));
    client->id = found.pilots.emplace_back(std::move(pilot))->end.issue();
  });
}

tb_status tb_lab_reseat(tb_context* tb, tb_lab lab, tb_client client, const tb_seat* seat) {
  return call(tb, __func__, [&](Context& context) {
    HostLab& found = idle_lab(context, lab);
    const tb_seat given = read_sized(seat, "seat");
    const auto pilot = std::ranges::find(found.pilots, &context.get<ClientEnd>(client.id),
                                         [](const auto& one) { return &one->end; });
    require(pilot != found.pilots.end(), "the client is not in this lab");
    unwrap(found.lab.reseat(static_cast<std::size_t>(pilot - found.pilots.begin()), seat_of(given)));
    (*pilot)->seat = given;
  });
}

tb_status tb_lab_run(tb_context* tb, tb_lab lab, tb_time length) {
  return call(tb, __func__, [&](Context& context) {
    run_lab(context, lab,
            [&](tb::Lab& core) { core.run(duration_up_to(std::chrono::hours(24), length, "length")); });
  });
}

tb_status tb_lab_run_until_playing(tb_context* tb, tb_lab lab) {
  return call(tb, __func__, [&](Context& context) {
    return ok_if(run_lab(context, lab, [](tb::Lab& core) { return core.run_until_playing(); }));
  });
}

tb_status tb_lab_finish(tb_context* tb, tb_lab lab) {
  return call(tb, __func__,
              [&](Context& context) { run_lab(context, lab, [](tb::Lab& core) { core.finish(); }); });
}

tb_status tb_lab_shots(tb_context* tb, tb_lab lab, tb_shot_totals* totals) {
  return call(tb, __func__, [&](Context& context) {
    const tb::ShotTotals all = idle_lab(context, lab).lab.results().shots;
    write_sized(totals, "totals",
                tb_shot_totals{.shots = all.shots,
                               .screen_hits = all.screen_hits,
                               .disagreements = all.disagreements,
                               .clamped = all.clamped,
                               .cancelled = all.cancelled});
  });
}

tb_status tb_lab_step_fault(tb_context* tb, tb_lab lab, uint32_t index, tb_step_fault* fault) {
  return call(tb, __func__, [&](Context& context) {
    const std::vector<tb::StepFault>& faults = context.get<HostLab>(lab.id).check.findings().faults;
    present(fault, "fault");
    if (index >= faults.size()) return TB_NONE;
    write_text(fault->line, to_string(faults[index]));
    return TB_OK;
  });
}
