#include "core/loader/abi.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <limits>
#include <span>

#include "core/support/files.hpp"

namespace commtest::loader {
namespace {

struct AbiFamily {
  const char* name;
  const char* description;
  const char* marker;  // a symbol that every library of the family has
};

// The first that matches counts.
constexpr AbiFamily kAbiFamilies[] = {
    {"openmpi", "Open MPI's ABI", "ompi_mpi_comm_world"},
    {"mpich", "MPICH's ABI", "MPIR_Dup_fn"},
    {"standard", "the standard ABI of MPI 5.0", "PMPI_Abi_get_version"},
    {"other", "an unknown ABI", "MPI_Init"},
};
constexpr std::size_t kFamiliesWithOwnMarker = 2;  // one that no other library and no layer defines

}  // namespace

std::string abi_of(void* library) {
  for (const AbiFamily& family : kAbiFamilies) {
    if (dlsym(library, family.marker) != nullptr) return family.name;
  }
  return "";
}

std::optional<Rival> rival_of(const std::string& path) {
  for (const AbiFamily& family : std::span(kAbiFamilies).first(kFamiliesWithOwnMarker)) {
    Dl_info origin{};
    std::error_code absent;
    void* const marker = dlsym(RTLD_DEFAULT, family.marker);
    if (marker != nullptr && dladdr(marker, &origin) != 0 &&
        !std::filesystem::equivalent(origin.dli_fname, path, absent)) {
      // Its names are in the file, which cannot be loaded beside the rival just to ask.
      const std::string file = read_file(path, "MPI library", std::numeric_limits<int>::max());
      return Rival{origin.dli_fname, file.find(family.marker) != std::string::npos};
    }
  }
  return std::nullopt;
}

std::string describe_abi(const std::string& abi) {
  for (const AbiFamily& family : kAbiFamilies) {
    if (abi == family.name) return family.description;
  }
  return abi;
}

}  // namespace commtest::loader
