#include "protocol/control/messages.hpp"

namespace tb {

namespace {

template <std::size_t Capacity>
void read_text(Text<Capacity>& text, BitReader& in) {
  const Bytes bytes = in.read_sized();
  text = Text<Capacity>({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

Buffer Greeting::write(Memory memory) const {
  std::array<std::uint8_t, max_datagram_size> bytes;
  BitWriter out(bytes);
  out.write_u64(fingerprint);
  out.write_sized(bytes_of(name.view()));
  out.write_sized(credentials);
  out.write_low(smoothing.count(), 32);
  if (!password.empty()) {
    // Padded, so that the datagram's size does not give away the password's.
    std::array<std::uint8_t, max_password_size> padded{};
    copy_all(bytes_of(password.substr(0, padded.size())), padded.begin());
    out.write_bytes(padded);
  }
  return {out.bytes().begin(), out.bytes().end(), memory};
}

std::optional<Greeting> Greeting::read(Bytes bytes) {
  BitReader in(bytes);
  Greeting greeting;
  greeting.fingerprint = in.read_u64();
  read_text(greeting.name, in);
  greeting.credentials = in.read_sized();
  greeting.smoothing = Duration{in.read(32)};
  if (!in.finished()) {
    const Bytes bytes_read = in.read_bytes(max_password_size);
    const std::string_view padded(reinterpret_cast<const char*>(bytes_read.data()), bytes_read.size());
    greeting.password = padded.substr(0, padded.find('\0'));
  }
  if (!in.finished() || greeting.credentials.size() > max_credentials_size ||
      greeting.smoothing > longest_smoothing)
    return std::nullopt;
  return greeting;
}

void Welcome::write(BitWriter& out) const {
  out.write_enum(MessageKind::welcome);
  out.write(client.seat, 16);
  out.write_low(params.max_clients, 16);
  out.write_low(params.rate.hz, 16);
  out.write_low(params.snapshot_rate, 16);
  for (const std::string_view text : {logon.message.view(), logon.version.view(), logon.built.view()}) {
    out.write_sized(bytes_of(text));
  }
}

std::optional<Welcome> Welcome::read(BitReader& in) {
  Welcome welcome;
  welcome.client.seat = static_cast<std::uint16_t>(in.read(16));
  welcome.params.max_clients = static_cast<int>(in.read(16));
  welcome.params.rate.hz = static_cast<int>(in.read(16));
  welcome.params.snapshot_rate = static_cast<int>(in.read(16));
  read_text(welcome.logon.message, in);
  read_text(welcome.logon.version, in);
  read_text(welcome.logon.built, in);
  if (!in.finished() || !welcome.params.check() || welcome.client.seat >= welcome.params.max_clients)
    return std::nullopt;
  return welcome;
}

void Policy::write(BitWriter& out) const {
  out.write_enum(MessageKind::policy);
  out.write_low(max_rewind.count(), 32);
  out.write_flag(allow_switches);
  out.write_flag(wants_reports);
}

std::optional<Policy> Policy::read(BitReader& in) {
  const Policy policy{Duration{in.read(32)}, in.read_flag(), in.read_flag()};
  return in.finished() && policy.max_rewind <= longest_rewind ? std::optional(policy) : std::nullopt;
}

void Status::write(BitWriter& out) const {
  out.write_enum(MessageKind::status);
  out.write_flag(rewind);
  out.write(new_corrections, 8);
}

std::optional<Status> Status::read(BitReader& in) {
  const Status status{in.read_flag(), static_cast<std::uint8_t>(in.read(8))};
  return in.finished() ? std::optional(status) : std::nullopt;
}

void LevelOffer::write(BitWriter& out) const {
  out.write_enum(MessageKind::level);
  out.write_enum(epoch);
  out.write_u64(static_cast<std::uint64_t>(tick.number));
  out.write(static_cast<std::uint32_t>(level.size), 32);
  out.write_flag(is_downloadable);
  out.write_bytes(level.hash);
  out.write_sized(bytes_of(level.name.view()));
}

std::optional<LevelOffer> LevelOffer::read(BitReader& in) {
  // Eight years at the highest rate, and over a century at the lowest: more could overflow a Duration.
  constexpr std::uint64_t last_tick = std::uint64_t{1} << 36;
  LevelOffer offer;
  offer.epoch = in.read_enum<Epoch>();
  const std::uint64_t tick = in.read_u64();
  offer.tick = {static_cast<std::int64_t>(tick)};
  offer.level.size = in.read(32);
  offer.is_downloadable = in.read_flag();
  copy_all(in.read_bytes(offer.level.hash.size()), offer.level.hash.begin());
  read_text(offer.level.name, in);
  if (!in.finished() || tick > last_tick || offer.level.size > max_level_size) return std::nullopt;
  return offer;
}

void EventHeader::write(Tick first, BitWriter& out) const {
  out.write_varying(static_cast<std::uint16_t>(source.seat + 1), 4);
  out.write_signed(ran - first);
  out.write_signed(ran - due);
}

EventHeader EventHeader::read(Tick first, BitReader& in) {
  EventHeader header;
  header.source.seat = static_cast<std::uint16_t>(in.read_varying(4) - 1);
  header.ran = first + in.read_signed();
  header.due = header.ran - in.read_signed();
  return header;
}

}  // namespace tb
