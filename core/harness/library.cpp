#include "core/harness/library.hpp"

#include <algorithm>

#include "core/support/json_struct.hpp"
#include "core/support/text.hpp"

namespace commtest::harness {
namespace {

constexpr std::string_view kStandardAbiMark = " (standard ABI)";

}  // namespace

std::string Library::title() const {
  return name + (version.empty() ? "" : " " + version) +
         std::string(abi == kStandardAbi ? kStandardAbiMark : "");
}

bool Library::is_open_mpi_before_5() const {
  return is_open_mpi() && matches_any(version, {"[1-4].*"});
}

Library library_in_banner(std::string banner) {
  banner.erase(0, banner.find_first_not_of(" \t\n"));
  const std::string line = banner.substr(0, banner.find_first_of(",\n"));

  // The version is the first word that starts with a digit, or with a "v" and a digit.
  std::size_t at = 0;
  for (; (at = line.find_first_of("0123456789", at)) != std::string::npos; ++at) {
    if (at == 0 || std::string_view(" \tv:").find(line[at - 1]) != std::string::npos) break;
  }
  Library library{.name = line.substr(0, at)};
  library.name.erase(library.name.find_last_not_of(" \tv:") + 1);
  if (at != std::string::npos)
    library.version = line.substr(at, line.find_first_of(" \t", at) - at);

  constexpr std::pair<const char*, const char*> kNames[] = {
      {"MVAPICH*", "MVAPICH"},
      {"Intel(R) MPI*", "Intel MPI"},
      {"MPICH*", "MPICH"},
      {"MPI VERSION*CRAY MPICH*", "Cray MPICH"}};
  for (const auto& [glob, name] : kNames) {
    if (glob_matches(glob, line)) library.name = name;
  }
  constexpr std::string_view kBase = "(ANL base ";
  if (const std::size_t mark = line.find(kBase); mark != std::string::npos) {
    const std::string rest = line.substr(mark + kBase.size());
    library.mpich_base = rest.substr(0, rest.find(')'));
  }
  return library;
}

Library library_titled(std::string title) {
  Library library;
  if (title.ends_with(kStandardAbiMark)) {
    title.resize(title.size() - kStandardAbiMark.size());
    library.abi = kStandardAbi;
  }
  const std::size_t blank = title.rfind(' ');
  library.name = title.substr(0, blank);
  if (blank != std::string::npos) library.version = title.substr(blank + 1);
  return library;
}

bool chooses_interfaces(const std::vector<ControlVariable>& variables) {
  constexpr std::string_view kExcludedByDefault = "127.0.0.1/8,sppp";
  return std::ranges::any_of(variables, [&](const ControlVariable& variable) {
    return (variable.name == "btl_tcp_if_include" && !variable.value.empty()) ||
           (variable.name == "btl_tcp_if_exclude" && variable.value != kExcludedByDefault);
  });
}

COMMTEST_JSON_STRUCT(Library, name, version, standard, path, abi, no_ulfm, lacks, mpich_base)
COMMTEST_JSON_STRUCT(ControlVariable, name, description, choices, value)

}  // namespace commtest::harness
