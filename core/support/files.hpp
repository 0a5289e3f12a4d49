#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace commtest {

constexpr std::size_t kMiB = std::size_t{1} << 20;

// `what` names the file's role in errors, as in "rank table". Throws UsageError.
std::string read_file(const std::string& path, std::string_view what, std::size_t max_bytes);

// Throws UsageError unless write_file() could write there. Changes nothing.
void check_writable(const std::string& path);

// Replaces a regular file atomically, and keeps its permissions. "-" is standard output; a pipe or
// device is written in place. Throws std::system_error.
void write_file(const std::string& path, std::string_view text);

// Whether the path can only be appended to: "-", a pipe or a device.
bool is_stream(const std::string& path);

enum class Inherit { no, yes };  // across exec()

// A file that is in no folder and lives as long as this process. Returns a path that opens it.
// Throws std::system_error.
std::string file_in_memory(const std::string& name, std::string_view text, Inherit inherit);

// As many bytes as that, or fewer if the stream ends.
std::string read_bytes(int fd, std::size_t count);

// Writes all of `text`, across short writes and signals. Safe in a signal handler.
bool write_all(int fd, std::string_view text);

}  // namespace commtest
