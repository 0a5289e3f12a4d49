#pragma once

#include "core/harness/variant.hpp"
#include "core/launch/installation.hpp"
#include "core/support/errors.hpp"

namespace commtest::launch {

// The library crashed, hung or gave no sense when it was asked. That is a verdict on it.
class BrokenLibrary : public UsageError {
 public:
  using UsageError::UsageError;
};

// Asks the library who it is, in a worker: the driver must never load it. Throws UsageError if the
// library cannot be loaded, or has an ABI that no worker module serves.
harness::Library probe_library(const Installation& installation);

// Likewise, its control variables that choose algorithms, components and interfaces.
std::vector<harness::ControlVariable> probe_variables(const harness::Variant& variant);

// Open MPI reaches a spawned process only over a network, and does not take the loopback for one.
// These tell it to, for a job on one host. There are none if the user has chosen interfaces.
Environment loopback_settings(const harness::Variant& variant);

}  // namespace commtest::launch
