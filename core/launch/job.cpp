#include "core/launch/job.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>

#include "core/support/clock.hpp"
#include "core/support/files.hpp"

namespace commtest::launch {
namespace {

using harness::Record;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr double kSecondsForLateRanks = 2;    // to say where they are, once a deadline has passed
constexpr double kSecondsForLastWords = 0.5;  // of the library, after a death
constexpr double kSecondsToCleanUp = 8;       // for a launcher, between SIGTERM and SIGKILL

bool ended_by_launcher(int wait_status) {
  return WIFSIGNALED(wait_status) &&
         (WTERMSIG(wait_status) == SIGTERM || WTERMSIG(wait_status) == SIGINT);
}

}  // namespace

JobProcess start_launcher(const std::vector<std::string>& command, const Environment& environment) {
  Pipe output;
  Pipe errors;
  JobProcess process{spawn(command, environment, output.write_end.get(), errors.write_end.get())};
  process.streams.push_back(std::move(output.read_end));
  process.streams.push_back(std::move(errors.read_end));
  return process;
}

Job::Job(JobProcess process, harness::JobSpec spec, Traits traits, OnData on_data)
    : pid_(process.pid),
      listener_(std::move(process.listener)),
      spec_(std::move(spec)),
      traits_(traits),
      on_data_(std::move(on_data)),
      log_(static_cast<int>(spec_.steps.size())),
      alarm_(monotonic_seconds() + spec_.start_seconds) {
  for (Descriptor& fd : process.streams) {
    fcntl(fd.get(), F_SETFL, O_NONBLOCK);
    streams_.push_back({std::move(fd), harness::JournalReader(spec_.token)});
  }
  if (in_place()) streams_.front().rank = 0;
}

void Job::list_descriptors(std::vector<pollfd>& descriptors) const {
  for (const auto& stream : streams_) descriptors.push_back({stream.fd.get(), POLLIN, 0});
  if (in_place()) descriptors.push_back({listener_.get(), POLLIN, 0});
}

void Job::advance() {
  // Before reading, so that everything the process wrote is read in the same turn.
  if (!wait_status_) wait_status_ = try_wait(pid_);
  if (in_place()) accept_ranks();
  streams_.remove_if([&](Stream& stream) { return !read(stream); });

  const bool alarm = monotonic_seconds() >= alarm_;
  if (phase_ == Phase::stopping && alarm && !wait_status_) {
    kill_descendants(pid_);
    kill(pid_, SIGKILL);
    alarm_ = kNever;
  }
  if (is_over()) return;

  const bool ranks_remain =
      std::ranges::any_of(streams_, [](const Stream& s) { return s.rank.has_value(); });
  const bool wrong_size = log_.hello() != nullptr && traits_.ranks && log_.size() != *traits_.ranks;
  if (wrong_size || (wait_status_ && !(ranks_remain && *wait_status_ == 0 && log_.said_bye()))) {
    conclude();
  } else if (phase_ == Phase::listening) {
    if (alarm) conclude();
  } else if (log_.has_death() || log_.opening_failed() || first_silent_rank_) {
    listen_for(kSecondsForLastWords);
  } else if (alarm || log_.all_ranks_past_deadline()) {
    ending_.missed_deadline = allowance(log_.current_step());
    conclude();
  }
}

void Job::stop() {
  if (phase_ == Phase::stopping) return;
  phase_ = Phase::stopping;
  alarm_ = monotonic_seconds() + kSecondsToCleanUp;
  if (!wait_status_) kill(pid_, in_place() ? SIGKILL : SIGTERM);
}

void Job::accept_ranks() {
  while (
      Descriptor link{accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)}) {
    // Any user of this host can connect to the socket.
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(link.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        peer.uid == geteuid()) {
      streams_.push_back({std::move(link), harness::JournalReader(spec_.token)});
    }
  }
}

// Returns whether the stream is still open.
bool Job::read(Stream& stream) {
  const auto take_record = [&](const Record& record) { on_record(stream, record); };
  const auto take_output = [&](std::string_view line) {
    if (traits_.verbose) write_all(STDERR_FILENO, fmt::format("{}\n", line));
    log_.add_output(line);
  };
  std::array<char, 1 << 16> block{};
  // Bounded, so that a library that never stops printing still meets its deadline.
  for (int turn = 0; turn < 16; ++turn) {
    const auto count = ::read(stream.fd.get(), block.data(), block.size());
    if (count < 0 && errno == EAGAIN) break;
    if (count <= 0) {
      stream.reader.feed("\n", take_record, take_output);
      if (!first_silent_rank_) first_silent_rank_ = stream.rank;
      return false;
    }
    stream.reader.feed({block.data(), static_cast<std::size_t>(count)}, take_record, take_output);
  }
  return true;
}

void Job::on_record(Stream& stream, const Record& record) {
  if (is_over()) return;
  const int step_before = log_.current_step();
  log_.add(record);
  if (record.kind == Record::Kind::joined) stream.rank = record.rank;
  if (record.kind == Record::Kind::bye) stream.rank.reset();
  if (record.kind == Record::Kind::data && record.step >= 0 && record.step < log_.finalize_step()) {
    on_data_(record.step, record.text);
  }
  if (phase_ == Phase::running && log_.current_step() != step_before) {
    alarm_ = monotonic_seconds() + allowance(log_.current_step()) + kSecondsForLateRanks;
  }
}

double Job::allowance(int step) const {
  if (step == harness::kInitStep) return spec_.start_seconds;
  return step == log_.finalize_step() ? spec_.finalize_seconds : spec_.steps[step].timeout_seconds;
}

void Job::listen_for(double seconds) {
  phase_ = Phase::listening;
  alarm_ = monotonic_seconds() + seconds;
}

void Job::conclude() {
  phase_ = Phase::over;
  alarm_ = kNever;
}

std::optional<Trouble> Job::trouble(bool stop_was_asked) {
  if (log_.hello() != nullptr && traits_.ranks && log_.size() != *traits_.ranks) {
    return Trouble{harness::kInitStep, report::Status::error,
                   fmt::format("{} ranks were started, but MPI_COMM_WORLD has {}: the launcher is "
                               "not that of this MPI library",
                               *traits_.ranks, log_.size())};
  }
  if (stop_was_asked && !in_place() && !log_.has_death()) return std::nullopt;
  ending_.fault_tolerant = traits_.fault_tolerant;
  ending_.hears_every_rank =
      !in_place() || log_.hello() == nullptr || log_.hello()->hosts.size() == 1;
  const bool by_launcher =
      in_place() && (wait_status_ ? ended_by_launcher(*wait_status_) : stop_was_asked);
  if (wait_status_) {
    ending_.process_end = (in_place() ? "rank 0 " : "the launcher ") + describe_end(*wait_status_);
    ending_.process_failed = *wait_status_ != 0;
    ending_.by_signal = signal_behind(*wait_status_) != 0;
  }
  if (by_launcher) {
    ending_.process_end = "the launcher stopped it, so a rank died or the job was cancelled";
    ending_.process_failed = true;
  }
  // Once one rank is gone the launcher takes the others, so only the first says anything.
  if (first_silent_rank_.value_or(0) != 0 && !log_.has_death()) {
    log_.add(
        {.kind = Record::Kind::lost, .rank = *first_silent_rank_, .step = log_.current_step()});
  }
  return log_.trouble(ending_);
}

}  // namespace commtest::launch
