#pragma once

#include <string>

#include "cmd/build_facts.hpp"
#include "core/launch/in_place.hpp"
#include "core/launch/probe.hpp"

namespace commtest::cmd {

// The one that a run with this --mpi would test. It starts no job. Throws UsageError.
inline harness::Library chosen_library(const std::string& mpi) {
  const launch::InPlace here(launch::find_outer_job(launch::current_environment()));
  return launch::probe_library(here.installation({.mpi = mpi, .pinned_library = pinned_library()}));
}

}  // namespace commtest::cmd
