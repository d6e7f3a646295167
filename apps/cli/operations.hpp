#pragma once

#include "cli/command.hpp"

namespace cli {

void add_master(const Command& program);
void add_query(const Command& program);
void add_filter(const Command& program);
void add_keygen(const Command& program);
void add_ticket(const Command& program);

/// Puts the name of the flag that gave a bad value in front of the error.
template <class T>
[[nodiscard]] tb::Result<T> from_flag(const std::string& flag, tb::Result<T> result) {
  if (!result) result.error().message.insert(0, flag + ": ");
  return result;
}

}  // namespace cli
