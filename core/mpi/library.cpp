#include "core/mpi/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mpi.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "core/mpi/optional.hpp"
#include "core/mpi/ulfm.hpp"

namespace commtest::mpi {
namespace {

std::pair<int, int> standard() {
  std::pair<int, int> version;
  MPI_Get_version(&version.first, &version.second);
  return version;
}

std::string banner() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> buffer{};
  int length = 0;
  MPI_Get_library_version(buffer.data(), &length);
  return buffer.data();
}

std::string why_no_ulfm(const harness::Library& library) {
  std::vector<std::string> missing;
  for (const char* call : kUlfmCalls) {
    if (!has_symbol(call)) missing.emplace_back(call);
  }
  if (missing.empty()) return "";
  if (missing.size() == std::size(kUlfmCalls)) {
    return library.title() + " has no ULFM: it defines none of the fault-tolerance calls";
  }
  return fmt::format(
      "{} does not claim ULFM: it lacks {}. Its other fault-tolerance calls are not tried, since "
      "in MPICH and its derivatives they are stubs that crash",
      library.title(), fmt::join(missing, ", "));
}

}  // namespace

harness::Library identify_library() {
  harness::Library library = harness::library_in_banner(banner());
  library.abi = COMMTEST_ABI;
  const auto [major, minor] = standard();
  library.standard = fmt::format("{}.{}", major, minor);
  if (Dl_info origin; dladdr(dlsym(RTLD_DEFAULT, "PMPI_Init"), &origin) != 0) {
    library.path = origin.dli_fname;
  }
  library.no_ulfm = why_no_ulfm(library);
  return library;
}

bool has_symbol(const std::string& name) { return optional_function<void()>(name) != nullptr; }

bool claims_standard(int major, int minor) { return standard() >= std::pair(major, minor); }

bool is_open_mpi() { return has_symbol("ompi_mpi_comm_world"); }

bool spawns_with_environment() { return !is_open_mpi(); }

// MPI_T does not tell. The description has the form "pml.ob1.5.0".
std::string chosen_pml() {
  constexpr std::string_view kLead = "pml.";
  const void* const component = dlsym(RTLD_DEFAULT, "mca_pml_base_selected_component");
  auto* const describe = optional_function<char*(const void*)>("mca_base_component_to_string");
  if (component == nullptr || describe == nullptr) return "";
  const std::unique_ptr<char, decltype(&std::free)> description(describe(component), &std::free);
  std::string_view text = description ? description.get() : "";
  if (!text.starts_with(kLead)) return "";
  text.remove_prefix(kLead.size());
  return std::string(text.substr(0, text.find('.')));
}

}  // namespace commtest::mpi
