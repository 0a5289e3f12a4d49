#pragma once

#include <filesystem>
#include <system_error>

// Questions about paths that may lead nowhere.
namespace commtest {

inline bool is_there(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent);
}

// Empty if there is no such file.
inline std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::canonical(path, absent);
}

inline bool same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code absent;
  return std::filesystem::equivalent(one, other, absent);
}

}  // namespace commtest
