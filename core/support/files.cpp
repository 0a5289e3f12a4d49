#include "core/support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "core/support/descriptor.hpp"
#include "core/support/draft_file.hpp"
#include "core/support/errors.hpp"

namespace commtest {

namespace fs = std::filesystem;

std::string read_file(const std::string& path, std::string_view what, std::size_t max_bytes) {
  const auto refusal = [&](std::string_view cause) {
    return UsageError(fmt::format("cannot read {} {}: {}", what, path, cause));
  };
  const auto too_large = [&] {
    return refusal(fmt::format("it is larger than the limit of {} MiB", max_bytes / kMiB));
  };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw refusal(std::strerror(errno));

  std::string text;
  std::error_code no_size;
  if (const auto size = fs::file_size(path, no_size); !no_size) {
    if (size > max_bytes) throw too_large();
    text.reserve(size);
  }
  std::array<char, 65536> block{};
  while (const auto count = read(file.get(), block.data(), block.size())) {
    if (count < 0) throw refusal(std::strerror(errno));
    text.append(block.data(), count);
    if (text.size() > max_bytes) throw too_large();
  }
  return text;
}

bool is_stream(const std::string& path) {
  std::error_code absent;
  return path == "-" || path == "/dev/stdout" || fs::is_other(path, absent);
}

void check_writable(const std::string& path) {
  const auto refusal = [&](int cause) {
    return UsageError(fmt::format("cannot write {}: {}", path, std::strerror(cause)));
  };
  if (path == "-") return;
  std::error_code absent;
  if (fs::is_directory(path, absent) || path.ends_with('/')) throw refusal(EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw refusal(errno);
  if (is_stream(path)) return;
  try {
    const DraftFile never_committed(path, "");
  } catch (const std::system_error& error) {
    throw refusal(error.code().value());
  }
}

void write_file(const std::string& path, std::string_view text) {
  if (!is_stream(path)) {
    DraftFile(path, text).commit();
    return;
  }
  std::fflush(stdout);
  const bool standard = path == "-" || path == "/dev/stdout";
  const Descriptor stream(standard ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY));
  if (!stream || !write_all(stream.get(), text))
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

std::string file_in_memory(const std::string& name, std::string_view text, Inherit inherit) {
  const int fd = memfd_create(name.c_str(), inherit == Inherit::yes ? 0 : MFD_CLOEXEC);
  if (fd < 0 || !write_all(fd, text)) {
    throw std::system_error(errno, std::generic_category(), "cannot keep " + name + " in memory");
  }
  return fmt::format("/proc/self/fd/{}", fd);
}

std::string read_bytes(int fd, std::size_t count) {
  std::string text;
  std::array<char, 1 << 15> block{};
  while (text.size() < count) {
    const ssize_t got = read(fd, block.data(), std::min(block.size(), count - text.size()));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) break;
    text.append(block.data(), got);
  }
  return text;
}

bool write_all(int fd, std::string_view text) {
  while (!text.empty()) {
    const auto count = write(fd, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd writable{fd, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace commtest
