#include "core/launch/mca_settings.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/launch/library_environment.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

// PRRTE's names, the first of which wins, and then that of Open MPI 4.
constexpr std::array kMappingNames = {"mapby", "map_by", "rmaps_default_mapping_policy",
                                      "rmaps_base_mapping_policy"};

// From lines such as "mapby = node"; the last counts.
std::string mapping_in(const std::filesystem::path& file) {
  std::ifstream lines(file);
  std::string mapping;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.find('=');
    std::string name;
    std::istringstream(line.substr(0, equals)) >> name;
    if (equals != std::string::npos && std::ranges::count(kMappingNames, name) > 0)
      std::istringstream(line.substr(equals + 1)) >> mapping;
  }
  return mapping;
}

}  // namespace

Environment mca_flags_among(const std::vector<std::string>& launcher) {
  Environment variables;
  for (std::size_t i = 0; i + 2 < launcher.size(); ++i) {
    if (matches_any(launcher[i], {"-mca", "--mca", "-*[go]mca"}))
      variables["OMPI_MCA_" + launcher[i + 1]] = launcher[i + 2];
  }
  return variables;
}

std::string site_mapping(const std::string& library, const Environment& variables) {
  for (const std::string name : kMappingNames) {
    for (const char* lead : {"PRTE_MCA_", "OMPI_MCA_"}) {
      if (variables.contains(lead + name)) return variables.at(lead + name);
    }
  }
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path home : folders_in("HOME", variables))
    files.insert(files.end(), {home / ".openmpi/mca-params.conf", home / ".prte/mca-params.conf"});
  for (const std::filesystem::path& prefix : prefixes_of(library)) {
    files.insert(files.end(),
                 {prefix / "etc/openmpi-mca-params.conf", prefix / "etc/prte-mca-params.conf"});
  }
  for (const std::filesystem::path& file : files) {
    if (std::string mapping = mapping_in(file); !mapping.empty()) return mapping;
  }
  return "";
}

}  // namespace commtest::launch
