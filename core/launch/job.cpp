#include "core/launch/job.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

using harness::Record;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr double kSecondsForLateRanks = 2;    // to say where they are, once a deadline has passed
constexpr double kSecondsForLastWords = 0.5;  // of the library, after a death
constexpr double kSecondsToCleanUp = 8;       // for a launcher, between SIGTERM and SIGKILL

// A launcher may cut a record anywhere, so a piece need not have the token. Its twin has come
// through. Open MPI's launcher may join a library's next line to the piece, and that is kept.
std::string_view without_torn_record(std::string_view line, const std::string& token) {
  constexpr std::string_view kKeyEnd = "\":";
  constexpr auto kNowhere = std::string_view::npos;
  const auto mark = line.rfind(token);
  const bool has_keys = line.find(kKeyEnd) != line.rfind(kKeyEnd);
  if (token.starts_with(line) || line.ends_with(';')) return {};
  if (!has_keys && mark == kNowhere) return line;
  if (mark != kNowhere) {
    const auto after_kind = mark + token.size() + 2;
    line.remove_prefix(std::min(line.find_first_not_of(" +-.0123456789", after_kind), line.size()));
  }
  if (const auto key = line.rfind(kKeyEnd); key != kNowhere)
    line.remove_prefix(key + kKeyEnd.size());
  return line.find(' ') == kNowhere ? std::string_view() : line;
}

}  // namespace

Job::Job(std::unique_ptr<JobProcess> process, harness::JobSpec spec, Traits traits, OnData on_data,
         OnOutput on_output)
    : process_(std::move(process)),
      spec_(std::move(spec)),
      traits_(std::move(traits)),
      on_data_(std::move(on_data)),
      on_output_(std::move(on_output)),
      log_(static_cast<int>(spec_.steps.size())),
      alarm_(monotonic_seconds() + spec_.start_seconds) {
  for (int step = 0; step < std::ssize(spec_.steps); ++step) {
    if (spec_.steps[step].progress.is_traced) log_.trace(step);
  }
  open_streams();
}

void Job::list_descriptors(std::vector<pollfd>& descriptors) const {
  for (const auto& stream : streams_) descriptors.push_back({stream.fd.get(), POLLIN, 0});
  descriptors.push_back({process_->listener(), POLLIN, 0});
}

void Job::advance() {
  // Before reading, so that everything the process wrote is read in the same turn.
  wait_status_ = process_->wait_status();
  open_streams();
  streams_.remove_if([&](Stream& stream) { return !read(stream); });

  const bool alarm = monotonic_seconds() >= alarm_;
  if (phase_ == Phase::stopping && alarm && !wait_status_) {
    process_->kill();
    alarm_ = kNever;
  }
  if (is_over()) return;

  const bool ranks_remain =
      std::ranges::any_of(streams_, [](const Stream& s) { return s.rank.has_value(); });
  if (difference_ || (wait_status_ && !(ranks_remain && *wait_status_ == 0 && log_.said_bye()))) {
    conclude();
  } else if (phase_ == Phase::listening) {
    if (alarm) conclude();
  } else if (log_.has_death() || log_.has_given_up() || first_silent_rank_) {
    listen_for(kSecondsForLastWords);
  } else if (alarm || log_.all_ranks_past_deadline()) {
    missed_deadline_ = allowance(log_.current_step());
    conclude();
  }
}

void Job::stop() {
  if (phase_ == Phase::stopping) return;
  phase_ = Phase::stopping;
  alarm_ = monotonic_seconds() + kSecondsToCleanUp;
  process_->stop();
  wait_status_ = process_->wait_status();
}

void Job::open_streams() {
  for (auto& [fd, rank] : process_->new_streams()) {
    fcntl(fd.get(), F_SETFL, O_NONBLOCK);
    streams_.push_back({std::move(fd), harness::JournalReader(spec_.token), rank});
  }
}

// Returns whether the stream is still open.
bool Job::read(Stream& stream) {
  const auto take_record = [&](const Record& record) {
    if (record.kind == Record::Kind::joined) stream.rank = record.rank;
    if (record.kind == Record::Kind::bye) stream.rank.reset();
    if (spec_.start != harness::Start::none) return on_record(record);
    for (const Record& due : lone_ranks_.take(record)) on_record(due);
  };
  const auto take_output = [&](std::string_view line) {
    if (on_output_(line)) return;
    if (traits_.verbose) write_all(STDERR_FILENO, printable(line) + '\n');
    log_.add_output(without_torn_record(line, spec_.token));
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

void Job::on_record(const Record& record) {
  if (is_over() || difference_) return;
  if (record.kind == Record::Kind::hello)
    difference_ = ++hellos_ > 1 ? several_worlds(hellos_) : difference(traits_.asked, record);
  if (record.kind == Record::Kind::input) process_->feed();
  const int step_before = log_.current_step();
  log_.add(record);
  if (record.kind == Record::Kind::data && record.step >= 0 && record.step < log_.finalize_step()) {
    on_data_(record.step, record.text);
  }
  const bool begins = log_.current_step() != step_before || record.kind == Record::Kind::alive;
  if (phase_ == Phase::running && begins) {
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
  // What the silent ranks would have said of themselves cannot be held against the job.
  for (const Record& record : lone_ranks_.rest()) log_.add(record);
  phase_ = Phase::over;
  alarm_ = kNever;
}

std::optional<Trouble> Job::trouble(bool stop_was_asked) {
  if (difference_) return Trouble{*difference_};
  Ending ending =
      process_->ending(stop_was_asked, log_.hello() != nullptr ? log_.hello()->hosts.size() : 0);
  if (ending.interrupted && !log_.has_death()) return std::nullopt;
  ending.missed_deadline = missed_deadline_;
  ending.fault_tolerant = traits_.fault_tolerant;
  // Once one rank is gone the launcher takes the others, so only the first says anything.
  if (first_silent_rank_.value_or(0) != 0 && !log_.has_death()) {
    log_.add(
        {.kind = Record::Kind::lost, .rank = *first_silent_rank_, .step = log_.current_step()});
  }
  suspects_ = log_.suspects(ending);
  return log_.trouble(ending);
}

}  // namespace commtest::launch
