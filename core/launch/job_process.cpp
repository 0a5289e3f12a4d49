#include "core/launch/job_process.hpp"

#include <sys/wait.h>

#include <csignal>

#include "core/launch/process.hpp"

namespace commtest::launch {

std::optional<int> ChildJob::wait_status() {
  if (!wait_status_) wait_status_ = try_wait(child_);
  return wait_status_;
}

void ChildJob::kill() {
  if (!wait_status_) kill_descendants(child_);
  signal(SIGKILL);
}

void ChildJob::signal(int number) {
  if (!wait_status_) ::kill(child_, number);
}

Ending ChildJob::ending_of(const std::string& name) {
  if (!wait_status_) return {};
  return {.process_end = name + " " + describe_end(*wait_status_),
          .process_failed = *wait_status_ != 0,
          .signal = signal_behind(*wait_status_),
          .exit_status =
              WIFEXITED(*wait_status_) ? std::optional(WEXITSTATUS(*wait_status_)) : std::nullopt};
}

}  // namespace commtest::launch
