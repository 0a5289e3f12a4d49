#pragma once

#include <optional>
#include <string>

namespace commtest::loader {

// The ABI family of a library that dlopen() gave: "openmpi", "mpich", "standard" for the one that
// MPI 5.0 defines, or "other". Empty if it is no MPI library.
std::string abi_of(void* library);

// An MPI library in this process that would get calls meant for another, as a preloaded layer
// brings in the one that it was linked to.
struct Rival {
  std::string path;
  bool same_family = false;  // so the layer works with the other too
};

std::optional<Rival> rival_of(const std::string& path);

// "Open MPI's ABI"
std::string describe_abi(const std::string& abi);

}  // namespace commtest::loader
