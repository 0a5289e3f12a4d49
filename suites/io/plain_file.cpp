#include "suites/io/plain_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/support/descriptor.hpp"
#include "core/support/files.hpp"

namespace commtest::suites::io::plain {

int create(const std::string& name, std::span<const std::byte> bytes, std::int64_t origin) {
  const int fd = open(name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (fd < 0) return errno;
  const bool is_written =
      lseek(fd, origin, SEEK_SET) == origin &&
      write_all(fd, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  const int error = is_written ? 0 : errno;
  return close(fd) != 0 && error == 0 ? errno : error;
}

std::int64_t read(const std::string& name, std::span<std::byte> bytes, std::int64_t origin) {
  const Descriptor file(open(name.c_str(), O_RDONLY | O_CLOEXEC));
  std::int64_t done = 0;
  while (file && done < std::ssize(bytes)) {
    const auto more = pread(file.get(), &bytes[done], bytes.size() - done, origin + done);
    if (more < 0 && errno == EINTR) continue;
    if (more <= 0) break;
    done += more;
  }
  return done;
}

std::int64_t size(const std::string& name) {
  const Descriptor file(open(name.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat facts{};
  return file && fstat(file.get(), &facts) == 0 ? facts.st_size : -1;
}

// A small hole comes first, since a file system without holes would write them out.
std::string why_not_sparse(std::int64_t bytes) {
  constexpr std::int64_t kSmallHole = 2 << 20;
  constexpr std::int64_t kBlockBytes = 512;
  constexpr const char* kName = "hole";
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && std::cmp_less(limit.rlim_cur, bytes))
    return "ulimit -f forbids them";
  const std::byte last{1};
  int error = create(kName, {&last, 1}, kSmallHole);
  struct stat facts{};
  const bool is_dense = stat(kName, &facts) == 0 && facts.st_blocks * kBlockBytes > kSmallHole;
  if (error == 0 && !is_dense) error = create(kName, {&last, 1}, bytes - 1);
  unlink(kName);
  if (is_dense) return "its holes take space";
  return error == 0 ? "" : std::strerror(error);
}

}  // namespace commtest::suites::io::plain
