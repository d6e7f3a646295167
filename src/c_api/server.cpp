#include "c_api/server.hpp"

#include "c_api/values.hpp"

namespace tb::c {
namespace {

static_assert(TB_REWIND_OFF == static_cast<int>(Rewind::off));

constexpr tb_focus everything{{}, std::numeric_limits<float>::infinity()};
constexpr std::string_view focus_rule = "a focus needs a finite centre and a positive radius";

bool is_valid(const tb_focus& focus) { return is_finite(focus.centre) && focus.radius > 0; }

tb_viewer viewer_of(const Viewer& viewer) {
  return {viewer.client.seat, static_cast<std::uint8_t>(viewer.team), viewer.own_lead.count(),
          viewer.others_lead.count()};
}

/// Sets what can change while a server runs.
void set_changeable(ServerConfig& config, const tb_server_config& given) {
  const ServerConfig defaults;
  config.bytes_per_second = given.bytes_per_second != 0 ? given.bytes_per_second : defaults.bytes_per_second;
  config.max_rewind = given.max_rewind != 0 ? Duration{given.max_rewind} : defaults.max_rewind;
  config.timeout = given.timeout != 0 ? Duration{given.timeout} : defaults.timeout;
  config.load_timeout = given.load_timeout != 0 ? Duration{given.load_timeout} : defaults.load_timeout;
  config.rewind = static_cast<Rewind>(within(given.rewind, TB_REWIND_EXACT, TB_REWIND_OFF, "rewind"));
  set_text(config.logon.message, given.motd, "motd");
}

/// One call of the host's job system. An exception must not unwind its frames, so each waits here.
struct Job {
  static void run(std::int32_t number, void* of) {
    Job& job = *static_cast<Job*>(of);
    try {
      job.task(number);
    } catch (...) {
      job.thrown[static_cast<std::size_t>(number)] = std::current_exception();
    }
  }

  const std::function<void(int)>& task;
  std::array<std::exception_ptr, Tasks::most> thrown{};
};

}  // namespace

LevelOptions level_options(const char* name, bool withholds_level) {
  LevelOptions options{.is_downloadable = !withholds_level};
  set_text(options.name, name, "a level's name");
  return options;
}

Tasks ServerEnd::tasks_of(const tb_server_config& given) {
  Tasks tasks;
  set_unless_zero(tasks.count, given.tasks);
  if (given.run_tasks == nullptr) return tasks;
  tasks.run = [this, run_tasks = given.run_tasks](int count, const std::function<void(int)>& task) {
    const Scoped muted = context.mute();
    Job job{task};
    run_tasks(count, Job::run, &job, user());
    for (const std::exception_ptr& thrown : job.thrown) {
      if (thrown) std::rethrow_exception(thrown);
    }
  };
  return tasks;
}

void ServerEnd::reconfigure(const tb_server_config& given) const {
  ServerConfig config = core().config();
  set_changeable(config, given);
  unwrap(core().reconfigure(config));
}

ServerConfig ServerEnd::configure(const tb_server_config& given) {
  ServerConfig config;
  set_unless_zero(config.max_clients, given.max_clients);
  set_unless_zero(config.tick_rate, given.tick_rate);
  set_unless_zero(config.snapshot_rate, given.snapshot_rate);
  set_changeable(config, given);
  config.tasks = tasks_of(given);
  config.key = optional_key<SecretKey>(given.secret_key);
  config.transport_is_secure = given.transport_is_secure;
  config.hooks = hooks.get();
  if (given.admit == nullptr) return config;

  config.admit = [this, admit = given.admit](const Applicant& who) {
    const std::string name(who.name.view());
    const tb_applicant applicant{to_c(who.address), to_c(who.key.bytes), name.c_str(), who.credentials.data(),
                                 who.credentials.size()};
    const std::string password(who.password);
    const Scoped lent(context.applicant_password, password.c_str());
    const char* refusal = ask_host(admit, &applicant);
    return refusal != nullptr ? Admission{refusal} : Admission{};
  };
  return config;
}

void ServerEnd::create(const tb_server_config& given, tb_time now) {
  const Bytes level = span_of(given.level, given.level_size, "level");
  attach(own_.emplace(unwrap(Server::create(*this, configure(given), advance_to(now), level,
                                            level_options(given.level_name, given.withholds_level)))));
}

ClientId ServerEnd::seat(tb_client_id client) const {
  if (client >= focuses_.size()) refuse(TB_BAD_ARGUMENT, "the server has no seat " + std::to_string(client));
  return {client};
}

ClientId ServerEnd::seat_or_nobody(tb_client_id client) const {
  return client == TB_NOBODY ? ClientId{} : seat(client);
}

tb_status ServerEnd::set_focus(ClientId client, const tb_focus& focus) {
  require(is_valid(focus), focus_rule);
  if (core().info(client).state != ClientInfo::State::playing) return TB_NONE;
  focuses_[client.seat] = focus;
  return TB_OK;
}

void ServerEnd::change_level(Bytes level, const LevelOptions& options) const {
  if (is_beginning_) refuse(TB_BUSY, "begin cannot change the level");
  unwrap(core().change_level(level, options));
}

GameCallback ServerEnd::pull() {
  const GameCallback turn = core().next_callback();
  if (turn.kind == GameCallback::Kind::join) focuses_[turn.client.seat] = everything;
  return turn;
}

void ServerEnd::begin(Server& server) {
  attach(server);
  moving.revoke();
  focuses_.resize(static_cast<std::size_t>(server.config().max_clients));
  const Scoped beginning(is_beginning_, true);
  give_turn(game.def.begin);
}

void ServerEnd::join(Server& /*server*/, ClientId client) {
  focuses_[client.seat] = everything;
  give_turn(game.def.join, client.seat);
}

void ServerEnd::leave(Server& /*server*/, ClientId client, const Disconnect& why) {
  give_turn(game.def.leave, client.seat, to_c(why.reason));
}

void ServerEnd::tick_world(Server& /*server*/) { give_turn(game.def.tick_world); }

void ServerEnd::resolve(Server& /*server*/) { give_turn(game.def.resolve); }

std::optional<Focus> ServerEnd::focus(Server& /*server*/, const Viewer& viewer) {
  tb_focus focus = focuses_[viewer.client.seat];
  if (game.def.focus != nullptr) {
    const tb_viewer who = viewer_of(viewer);
    call_host(Access::read, game.def.focus, tb_server{id()}, &who, &focus);
    if (!is_valid(focus)) {
      context.report(TB_BAD_ARGUMENT, "tb_game_def::focus", focus_rule);
      focus = focuses_[viewer.client.seat];
    }
  }
  // With no focus at all the core skips the work, but also never asks for relevance.
  if (std::isinf(focus.radius) && game.def.relevance == nullptr) return std::nullopt;
  return Focus{from_c(focus.centre), focus.radius};
}

float ServerEnd::relevance(Server& /*server*/, const Viewer& viewer, EntityId entity) {
  if (game.def.relevance == nullptr) return 1;
  const tb_viewer who = viewer_of(viewer);
  return call_host(Access::read, game.def.relevance, tb_server{id()}, &who, entity.value);
}

}  // namespace tb::c

using namespace tb::c;

tb_status tb_server_create(tb_context* tb, tb_game game, const tb_server_config* config, tb_time now,
                           tb_server* server) {
  return call(tb, __func__, [&](Context& context) {
    const tb_server_config given = read_sized(config, "config");
    present(server, "server");
    auto made = std::make_unique<ServerEnd>(context.get<HostGame>(game.id), given.user);
    made->create(given, now);
    server->id = context.adopt(std::move(made));
  });
}

tb_status tb_server_destroy(tb_context* tb, tb_server server) {
  return call(tb, __func__, [&](Context& context) {
    const auto& end = context.get<ServerEnd>(server.id);
    end.check_disposable();
    context.destroy(end);
  });
}

tb_status tb_server_receive(tb_context* tb, tb_server server, tb_time now, const tb_address* from,
                            const uint8_t* bytes, size_t length) {
  return call(tb, __func__, [&](Context& context) {
    end_to_drive<ServerEnd>(context, server.id).receive(now, from, bytes, length);
  });
}

tb_status tb_server_update(tb_context* tb, tb_server server, tb_time now) {
  return call(tb, __func__, [&](Context& context) {
    auto& end = end_to_drive<ServerEnd>(context, server.id);
    end.core().update(end.advance_to(now));
  });
}

tb_status tb_server_begin_update(tb_context* tb, tb_server server, tb_time now) {
  return call(tb, __func__, [&](Context& context) {
    auto& end = end_to_drive<ServerEnd>(context, server.id);
    end.core().begin_update(end.advance_to(now));
    end.begin_pulling();
  });
}

tb_status tb_server_next_turn(tb_context* tb, tb_server server, tb_turn* turn) {
  return call(tb, __func__,
              [&](Context& context) { return context.get<ServerEnd>(server.id).next_turn(turn); });
}

tb_status tb_server_next_datagram(tb_context* tb, tb_server server, tb_datagram* datagram) {
  return call(tb, __func__, [&](Context& context) {
    return end_to_drive<ServerEnd>(context, server.id).next_datagram(datagram);
  });
}

tb_status tb_server_shut_down(tb_context* tb, tb_server server) {
  return call(tb, __func__,
              [&](Context& context) { end_to_drive<ServerEnd>(context, server.id).core().shut_down(); });
}
