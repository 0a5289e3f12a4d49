#pragma once

#include "core/harness/library.hpp"
#include "core/launch/installation.hpp"

namespace commtest::launch {

// Asks the library who it is, in a worker: the driver must never load it. Throws UsageError if the
// library cannot be loaded, has an ABI that no worker module serves, or gives no answer.
harness::Library probe_library(const Installation& installation);

}  // namespace commtest::launch
