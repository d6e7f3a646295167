#include "cli/operations.hpp"

#include "cli/commands.hpp"

namespace cli {

void add_operations(const Command& program) {
  add_master(program);
  add_query(program);
  add_filter(program);
  add_keygen(program);
  add_ticket(program);
}

}  // namespace cli
