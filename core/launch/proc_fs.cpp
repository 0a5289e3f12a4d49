#include "core/launch/proc_fs.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

namespace commtest::launch {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> fields_of(pid_t process, const char* file, char separator) {
  std::ifstream stream(fmt::format("/proc/{}/{}", process, file));
  std::vector<std::string> fields;
  for (std::string field; std::getline(stream, field, separator);) fields.push_back(field);
  return fields;
}

std::vector<int> numbered_entries(const char* folder) {
  std::vector<int> numbers;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    const long number = std::strtol(entry.path().filename().c_str(), nullptr, 10);
    if (number > 0) numbers.push_back(static_cast<int>(number));
  }
  return numbers;
}

}  // namespace

pid_t parent_of(pid_t process) {
  for (const auto& line : fields_of(process, "status", '\n')) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

std::vector<pid_t> descendants_of(pid_t process) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t other : numbered_entries("/proc")) children.emplace(parent_of(other), other);
  std::vector<pid_t> family = {process};
  for (std::size_t i = 0; i < family.size(); ++i) {
    const auto [begin, end] = children.equal_range(family[i]);
    for (auto child = begin; child != end; ++child) family.push_back(child->second);
  }
  family.erase(family.begin());
  return family;
}

std::string executable_of(pid_t process) {
  std::error_code absent;
  return fs::read_symlink(fmt::format("/proc/{}/exe", process), absent);
}

std::vector<std::string> arguments_of(pid_t process) { return fields_of(process, "cmdline", '\0'); }

std::vector<std::string> environment_of(pid_t process) {
  return fields_of(process, "environ", '\0');
}

std::vector<int> open_descriptors() { return numbered_entries("/proc/self/fd"); }

}  // namespace commtest::launch
