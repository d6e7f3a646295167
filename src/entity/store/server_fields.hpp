#pragma once

#include "entity/store/entities.hpp"

namespace tb {

// Only the server's hooks change a `set_by_server` field, so a change needs no rollback. The predicted state
// holds the value that the client knew: after each step, both ends set it from the snapshot that the
// command's view stamp names. The true values travel beside the predicted state, as a client's *server
// fields*: for each of its slots that has any, a life code and then their codes.

/// Takes the server fields out of a predicted state.
void extract_server_fields(const Slots& slots, Codes state, std::span<Code> fields);
/// Takes them from a client's entities.
void load_server_fields(const Entities& entities, ClientId client, std::span<Code> fields);
/// Sets them in those of a client's entities whose life they are of. It does nothing if `fields` is empty.
void store_server_fields(Entities& entities, ClientId client, Codes fields);

/// Copies the game's struct, but leaves the `set_by_server` fields of `to` as they are. Between an entity and
/// its proxy, that keeps the true values in the one, and those that the client knew in the other.
void copy_except_server_fields(const Type& type, const void* from, void* to, Vector<Code>& scratch);

/// Writes how `fields` differs from `state`, which must hold the same lives. Mostly that takes one bit.
void write_server_fields(const Slots& slots, Codes state, Codes fields, BitWriter& out);
void read_server_fields(const Slots& slots, Codes state, std::span<Code> fields, BitReader& in);

}  // namespace tb
