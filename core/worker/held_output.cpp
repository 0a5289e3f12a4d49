#include "core/worker/held_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string>

#include "core/support/files.hpp"
#include "core/worker/channel.hpp"

namespace commtest::worker {
namespace {

constexpr std::size_t kHeldBytes = 6000;
constexpr std::string_view kDiscard =
    "\x04"
    "commtest";

[[noreturn]] void keep_output(int fd) {
  std::string held;
  std::array<char, 4096> block{};
  while (true) {
    const auto count = read(fd, block.data(), block.size());
    if (count <= 0) break;
    held.append(block.data(), count);
    if (held.size() > kHeldBytes) held.erase(0, held.find('\n', held.size() - kHeldBytes));
    if (held.find(kDiscard) != std::string::npos) held.clear();
  }
  write_all(STDERR_FILENO, held);
  _exit(0);
}

}  // namespace

HeldOutput::HeldOutput() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  const Descriptor read_end(ends[0]);
  Descriptor write_end(ends[1]);
  const pid_t keeper = fork();
  if (keeper == 0) {
    write_end.reset();
    keep_output(read_end.get());
  }
  if (keeper > 0) to_keeper_ = std::move(write_end);
}

void HeldOutput::begin() const {
  if (to_keeper_) channel().redirect_output(to_keeper_.get());
}

void HeldOutput::discard() const {
  if (to_keeper_) write_all(to_keeper_.get(), kDiscard);
}

}  // namespace commtest::worker
