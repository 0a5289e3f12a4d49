#pragma once

#include "core/ranktable/readers.hpp"

// The rules across entries, on the model, so that they serve every layout.
namespace commtest::ranktable {

// A device with its server.
struct Holder {
  const Server* server = nullptr;
  const Device* device = nullptr;
};

// Clears `table.placed` unless the ranks are 0..N-1, each with a server and a device.
void check_ranks(const Source& source, Table& table);

void check_servers(const Source& source, const Table& table);
void check_devices(const Source& source, const Table& table);
void check_addresses(const Source& source, const Table& table);

}  // namespace commtest::ranktable
