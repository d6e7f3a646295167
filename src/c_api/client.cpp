#include "c_api/client.hpp"

#include "c_api/values.hpp"

namespace tb::c {
namespace {

static_assert(TB_STATE_DISCONNECTED == static_cast<int>(Client::State::disconnected));

/// A client has no moment at which it may be read but not changed.
ClientEnd& to_use(const Context& context, tb_client client) {
  return end_for<ClientEnd>(Access::write, context, client.id);
}

tb_status copy_id(std::span<const EntityId> ids, std::uint32_t index, tb_entity_id* entity) {
  present(entity, "entity");
  if (index < ids.size()) *entity = ids[index].value;
  return ok_if(index < ids.size());
}

tb_level_info info_of(const LevelInfo& level) {
  tb_level_info info{.length = static_cast<std::uint32_t>(level.size)};
  write_text(info.name, level.name.view());
  std::ranges::copy(level.hash, info.hash);
  return info;
}

}  // namespace

ClientConfig ClientEnd::configure(const tb_client_config& given) {
  const Bytes credentials = span_of(given.credentials, given.credentials_size, "credentials");
  require(credentials.size() <= 512, "credentials take at most 512 bytes");
  require(given.password == nullptr || std::string_view(given.password).size() <= 128,
          "a password takes at most 128 bytes");
  ClientConfig config;
  config.server = from_c(given.server);
  config.server_key = optional_key<PublicKey>(given.server_key);
  config.key = optional_key<SecretKey>(given.secret_key);
  if (given.name != nullptr) config.name = PlayerName(given.name);
  config.credentials.assign(credentials.begin(), credentials.end());
  if (given.password != nullptr) config.password = given.password;
  set_unless_zero(config.packet_rate, given.packet_rate);
  set_unless_zero(config.fade, given.fade);
  set_unless_zero(config.timeout, given.timeout);
  config.dead_reckon = given.dead_reckon;
  config.transport_is_secure = given.transport_is_secure;
  config.hooks = hooks.get();
  if (given.find_level != nullptr) {
    config.find_level = [this, find = given.find_level](const LevelInfo& level) {
      const tb_level_info info = info_of(level);
      std::vector<std::uint8_t> bytes(level.size);
      return ask_host(find, &info, bytes.data()) ? std::optional(std::move(bytes)) : std::nullopt;
    };
  }
  if (given.keep_level != nullptr) {
    config.keep_level = [this, keep = given.keep_level](const LevelInfo& level, Bytes bytes) {
      const tb_level_info info = info_of(level);
      ask_host(keep, &info, bytes.data());
    };
  }
  return config;
}

void ClientEnd::connect(const tb_client_config& given, tb_time now) {
  attach(own_.emplace(unwrap(Client::connect(*this, configure(given), advance_to(now)))));
}

void ClientEnd::refuse_level(const char* why) {
  if (!loading_) refuse(TB_BUSY, "this is not a turn to load");
  loading_ = Result<>(fail(why));
}

void ClientEnd::show_frame(decltype(tb_seat::before_frame) callback, Time now) {
  if (callback != nullptr) call_host(Access::write, callback, tb_client{id()}, to_c(now));
}

GameCallback ClientEnd::pull() {
  const GameCallback turn = core().next_callback(std::exchange(loading_, std::nullopt).value_or(Result<>{}));
  if (turn.kind == GameCallback::Kind::load) loading_.emplace();
  return turn;
}

}  // namespace tb::c

using namespace tb::c;

tb_status tb_client_create(tb_context* tb, tb_game game, const tb_client_config* config, tb_time now,
                           tb_client* client) {
  return call(tb, __func__, [&](Context& context) {
    const tb_client_config given = read_sized(config, "config");
    present(client, "client");
    auto made = std::make_unique<ClientEnd>(context.get<HostGame>(game.id), given.user);
    made->connect(given, now);
    client->id = context.adopt(std::move(made));
  });
}

tb_status tb_client_destroy(tb_context* tb, tb_client client) {
  return call(tb, __func__, [&](Context& context) {
    const auto& end = context.get<ClientEnd>(client.id);
    end.check_disposable();
    context.destroy(end);
  });
}

tb_status tb_client_receive(tb_context* tb, tb_client client, tb_time now, const tb_address* from,
                            const uint8_t* bytes, size_t length) {
  return call(tb, __func__, [&](Context& context) {
    end_to_drive<ClientEnd>(context, client.id).receive(now, from, bytes, length);
  });
}

tb_status tb_client_input(tb_context* tb, tb_client client, const void* command, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    const ClientEnd& end = to_use(context, client);
    end.core().set_input(end.game.only(TB_COMMAND, command, size).key(), command);
  });
}

tb_status tb_client_update(tb_context* tb, tb_client client, tb_time now) {
  return call(tb, __func__, [&](Context& context) {
    auto& end = end_to_drive<ClientEnd>(context, client.id);
    const tb::Time time = end.advance_to(now);
    end.view.take_back();
    end.core().update(time);
  });
}

tb_status tb_client_begin_update(tb_context* tb, tb_client client, tb_time now) {
  return call(tb, __func__, [&](Context& context) {
    auto& end = end_to_drive<ClientEnd>(context, client.id);
    end.core().begin_update(end.advance_to(now));
    end.view.take_back();
    end.begin_pulling();
  });
}

tb_status tb_client_next_turn(tb_context* tb, tb_client client, tb_turn* turn) {
  return call(tb, __func__,
              [&](Context& context) { return context.get<ClientEnd>(client.id).next_turn(turn); });
}

tb_status tb_client_refuse_level(tb_context* tb, tb_client client, const char* why) {
  return call(tb, __func__,
              [&](Context& context) { context.get<ClientEnd>(client.id).refuse_level(present(why, "why")); });
}

tb_status tb_client_next_datagram(tb_context* tb, tb_client client, tb_datagram* datagram) {
  return call(tb, __func__, [&](Context& context) {
    return end_to_drive<ClientEnd>(context, client.id).next_datagram(datagram);
  });
}

tb_status tb_client_leave(tb_context* tb, tb_client client) {
  return call(tb, __func__, [&](Context& context) { to_use(context, client).core().leave(); });
}

tb_status tb_client_get_info(tb_context* tb, tb_client client, tb_client_info* info) {
  return call(tb, __func__, [&](Context& context) {
    const tb::Client& core = to_use(context, client).core();
    const tb::ClientStats stats = core.stats();
    tb_client_info whole{.state = static_cast<tb_connection_state>(core.state()),
                         .load_progress = core.load_progress(),
                         .id = core.id().seat,
                         .tick_rate = core.rate().hz,
                         .server_key = to_c(core.server_key().bytes),
                         .frame = core.frame(),
                         .tick = core.tick().number,
                         .server_time = core.server_time().units,
                         .link = to_c(stats.link),
                         .interpolation_delay = stats.interpolation_delay.count(),
                         .command_delay = stats.command_delay.count(),
                         .bytes_sent = stats.traffic.bytes_sent,
                         .bytes_received = stats.traffic.bytes_received,
                         .datagrams_dropped = stats.traffic.dropped(),
                         .commands_sent = stats.commands_sent,
                         .commands_starved = stats.commands_starved,
                         .commands_clamped = stats.commands_clamped,
                         .corrections = stats.corrections,
                         .values_out_of_range = stats.values_out_of_range,
                         .corrections_moved = stats.corrections_moved,
                         .added_delay = stats.added_delay().count(),
                         .time_scale = core.time_scale(),
                         .bytes_per_second = stats.bytes_per_second};
    write_text(whole.motd, core.logon().message.view());
    write_text(whole.last_out_of_range, stats.last_out_of_range);
    if (const auto& why = core.ended()) {
      whole.reason = to_c(why->reason);
      write_text(whole.detail, why->detail);
    }
    write_sized(info, "info", whole);
  });
}

tb_status tb_client_view(tb_context* tb, tb_client client, tb_view* view) {
  return call(tb, __func__, [&](Context& context) {
    ClientEnd& end = to_use(context, client);
    present(view, "view");
    *view = end.view.lend(end.core().view());
  });
}

tb_status tb_client_look(tb_context* tb, tb_client client, void* command, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    const ClientEnd& end = to_use(context, client);
    const HostType& type = end.game.only(TB_COMMAND, command, size);
    type.copy(end.core().look(type.key()), command);
  });
}

tb_status tb_client_tuning(tb_context* tb, tb_client client, void* tuning, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    const ClientEnd& end = to_use(context, client);
    const HostType& type = end.game.only(TB_TUNING, tuning, size);
    type.copy(end.core().tuning(type.key()), tuning);
  });
}

tb_status tb_client_spawned(tb_context* tb, tb_client client, uint32_t index, tb_entity_id* entity) {
  return call(tb, __func__, [&](Context& context) {
    return copy_id(to_use(context, client).core().spawned(), index, entity);
  });
}

tb_status tb_client_despawned(tb_context* tb, tb_client client, uint32_t index, tb_entity_id* entity) {
  return call(tb, __func__, [&](Context& context) {
    return copy_id(to_use(context, client).core().despawned(), index, entity);
  });
}

tb_status tb_client_correction(tb_context* tb, tb_client client, uint32_t index, tb_correction* correction) {
  return call(tb, __func__, [&](Context& context) {
    const std::span corrections = to_use(context, client).core().corrections();
    present(correction, "correction");
    if (index >= corrections.size()) return TB_NONE;
    const tb::Correction& found = corrections[index];
    *correction = {.tick = found.tick.number, .entity = found.entity.value};
    write_text(correction->field, found.field);
    write_text(correction->predicted, found.predicted.view());
    write_text(correction->actual, found.actual.view());
    return TB_OK;
  });
}

tb_status tb_client_event(tb_context* tb, tb_client client, tb_type_id type, uint32_t index, tb_event* event,
                          void* payload, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    const ClientEnd& end = to_use(context, client);
    const HostType& wanted = end.game.type(type, TB_EVENT, payload, size);
    return wanted.copy_event(end.core().events(wanted.key()), index, event, payload);
  });
}

tb_status tb_client_message(tb_context* tb, tb_client client, tb_type_id type, uint32_t index, void* message,
                            size_t size) {
  return call(tb, __func__, [&](Context& context) {
    const ClientEnd& end = to_use(context, client);
    const HostType& wanted = end.game.type(type, TB_MESSAGE, message, size);
    return ok_if(wanted.copy_row(end.core().messages(wanted.key()), index, message));
  });
}

tb_status tb_client_send(tb_context* tb, tb_client client, tb_type_id type, const void* message,
                         size_t size) {
  return call(tb, __func__, [&](Context& context) {
    const ClientEnd& end = to_use(context, client);
    return ok_if(end.core().send(end.game.type(type, TB_MESSAGE, message, size).key(), message));
  });
}

tb_status tb_client_send_bulk(tb_context* tb, tb_client client, uint32_t tag, const uint8_t* bytes,
                              size_t length) {
  return call(tb, __func__, [&](Context& context) {
    return ok_if(to_use(context, client).core().send_bulk(tag, span_of(bytes, length, "bytes")));
  });
}

tb_status tb_client_bulk_transfer(tb_context* tb, tb_client client, uint32_t index, tb_transfer* transfer) {
  return call(tb, __func__, [&](Context& context) {
    return copy_transfer(to_use(context, client).core().bulk_transfers(), index, transfer);
  });
}
