#include "core/worker/watchdog.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "core/worker/channel.hpp"

namespace commtest::worker {
namespace {

// Long enough for the driver to write its report first.
constexpr double kSecondsBeforeGivingUp = 10;

void report_position() {
  const Channel& line = channel();
  Channel::Label memory{};
  const std::string_view label = line.label(memory);
  if (line.step_finished) {
    line.send(harness::Record::Kind::waiting);
  } else if (line.fd >= 0) {
    line.send(harness::Record::Kind::late, label);
  } else {
    write_all(line.launchers_errors,
              fmt::format("commtest: rank {} is past its deadline, in or after {}\n",
                          line.rank.load(), harness::read_label(label).text));
  }
}

}  // namespace

Watchdog::Watchdog()
    : deadline_(std::numeric_limits<double>::infinity()), thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Watchdog::allow(double seconds) {
  const std::lock_guard lock(mutex_);
  allowed_ = seconds;
  deadline_ = monotonic_seconds() + seconds;
  reported_ = false;
  changed_.notify_one();
}

void Watchdog::renew(double seconds) {
  const std::lock_guard lock(mutex_);
  if (seconds > 0 && std::exchange(allowed_, seconds) > seconds) changed_.notify_one();
  deadline_ = monotonic_seconds() + allowed_;
  reported_ = false;
}

bool Watchdog::expired() {
  const std::lock_guard lock(mutex_);
  return reported_;
}

void Watchdog::watch() {
  // PR_SET_PDEATHSIG would fire when the launcher's spawning thread ends, so the parent is polled.
  const pid_t parent = getppid();
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const double left = deadline_ - monotonic_seconds();
    if (getppid() != parent || (reported_ && left < -kSecondsBeforeGivingUp)) _exit(1);
    if (left <= 0 && !reported_) {
      reported_ = true;
      deadline_ = monotonic_seconds();
      report_position();
    }
    changed_.wait_for(lock, std::chrono::duration<double>(reported_ ? 1.0 : std::min(left, 1.0)));
  }
}

}  // namespace commtest::worker
