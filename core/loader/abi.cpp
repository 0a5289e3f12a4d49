#include "core/loader/abi.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <limits>

#include "core/support/files.hpp"

namespace commtest::loader {
namespace {

struct AbiFamily {
  const char* name;
  const char* description;
  const char* marker;  // a name that the file of every library of the family holds
};

// The first that matches counts: Open MPI's libmpi_abi has the marker of its own ABI too.
constexpr AbiFamily kAbiFamilies[] = {
    {"standard", "the standard ABI of MPI 5.0", "libmpi_abi.so"},
    {"openmpi", "Open MPI's ABI", "ompi_mpi_comm_world"},
    {"mpich", "MPICH's ABI", "MPIR_Dup_fn"},
    {"other", "an unknown ABI", "MPI_Init"},
};

// The call alone proves nothing: a library of MPI 5.0 with another ABI answers -1.
bool claims_standard_abi(void* library) {
  auto* const ask = reinterpret_cast<int (*)(int*, int*)>(dlsym(library, "PMPI_Abi_get_version"));
  int major = 0;
  int minor = 0;
  return ask != nullptr && ask(&major, &minor) == 0 && major > 0;
}

// For a library that cannot be loaded beside another just to ask.
const AbiFamily* family_in_file(const std::string& path) {
  const std::string file = read_file(path, "MPI library", std::numeric_limits<int>::max());
  for (const AbiFamily& family : kAbiFamilies) {
    if (file.find(family.marker) != std::string::npos) return &family;
  }
  return nullptr;
}

}  // namespace

std::string abi_of(void* library) {
  if (claims_standard_abi(library)) return kAbiFamilies[0].name;
  for (const AbiFamily& family : kAbiFamilies) {
    if (dlsym(library, family.marker) != nullptr) return family.name;
  }
  return "";
}

// Some layers define PMPI_Init, and from release 6 Open MPI keeps its handles in a second file.
std::optional<Rival> rival_of(const std::string& path) {
  Dl_info origin{};
  std::error_code absent;
  void* const call = dlsym(RTLD_DEFAULT, "PMPI_Get_library_version");
  if (call == nullptr || dladdr(call, &origin) == 0 ||
      std::filesystem::equivalent(origin.dli_fname, path, absent)) {
    return std::nullopt;
  }
  return Rival{origin.dli_fname, family_in_file(origin.dli_fname) == family_in_file(path)};
}

std::string describe_abi(const std::string& abi) {
  for (const AbiFamily& family : kAbiFamilies) {
    if (abi == family.name) return family.description;
  }
  return abi;
}

}  // namespace commtest::loader
