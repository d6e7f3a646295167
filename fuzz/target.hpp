#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/result.hpp>
#include <vector>

namespace tb::fuzz {

using Inputs = std::vector<std::string>;

/// Kindred parsers, and what uses their results.
struct Target {
  std::string_view name;
  /// Returns whether the input got all the way in, as every seed must.
  bool (*run)(std::string_view input);
  Inputs (*seeds)();
  bool takes_records = false;  ///< See records.hpp.
};

extern const Target server_target, client_target, query_target, master_target, nat_target, webrtc_target,
    rcon_target, ticket_target, map_target, wad_target, udmf_target, gltf_target, demo_target, config_target,
    table_target;
inline constexpr std::array targets{&server_target, &client_target, &query_target, &master_target,
                                    &nat_target,    &webrtc_target, &rcon_target,  &ticket_target,
                                    &map_target,    &wad_target,    &udmf_target,  &gltf_target,
                                    &demo_target,   &config_target, &table_target};

/// Ends the program, as a finding, unless the promise holds.
void require(bool holds, std::string_view promise);

template <class T>
T must(Result<T> result) {
  require(result.has_value(), result ? "" : result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Of a file of this project's, named from its root.
[[nodiscard]] std::string source_file(const std::filesystem::path& path);
/// Writes this process's one temporary file, and returns its path.
[[nodiscard]] std::string scratch_file(std::string_view contents);

/// Draws the same for every input, so that recorded replies still fit.
[[nodiscard]] std::function<void(std::span<std::uint8_t>)> repeatable_entropy(std::uint64_t seed);

[[nodiscard]] inline Bytes to_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
[[nodiscard]] inline std::string to_text(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace tb::fuzz
