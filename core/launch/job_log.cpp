#include "core/launch/job_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

using harness::kInitStep;
using harness::Record;
using report::Status;

constexpr std::size_t kOutputLines = 60;
constexpr std::size_t kOutputLineBytes = 300;
constexpr std::size_t kHostsNamed = 8;

RankSet all_of(const std::map<std::string, RankSet>& groups) {
  RankSet ranks;
  for (const auto& group : groups) ranks.add(group.second);
  return ranks;
}

}  // namespace

std::string locate(const RankSet& ranks, const std::vector<harness::Host>& hosts) {
  std::vector<std::string> names;
  for (const auto& host : hosts) {
    if (host.ranks.without(ranks) != host.ranks) names.push_back(host.name);
  }
  if (names.empty()) return ranks.phrase();
  const std::size_t more = names.size() - std::min(names.size(), kHostsNamed);
  names.resize(names.size() - more);
  return fmt::format("{} on {}{}", ranks.phrase(), fmt::join(names, ", "),
                     more == 0 ? "" : fmt::format(" and {} more hosts", more));
}

void JobLog::add(const Record& record) {
  if (record.step < kInitStep || record.step > finalize_step()) return;
  Step& step = steps_[record.step + 1];
  switch (record.kind) {
    case Record::Kind::hello:
      hello_ = record;
      std::ranges::sort(hello_->hosts, {}, [](const auto& host) { return host.ranks.at(0); });
      for (const auto& host : record.hosts) everyone_.add(host.ranks);
      break;
    case Record::Kind::start:
      current_ = std::max(current_, record.step);
      break;
    case Record::Kind::problem:
      // What survivors find after a crash follows from it, and must not unmask a known one.
      if (step.died.empty()) step.early.merge(record.outcome);
      break;
    case Record::Kind::dying:
      step.victims.add(record.rank);
      step.outcome.merge(record.outcome);
      break;
    case Record::Kind::end:
      step.ended = true;
      step.seconds = std::max(step.seconds, record.seconds);
      step.outcome.merge(record.outcome);
      break;
    case Record::Kind::late:
      if (record.rank >= 0) step.late[record.text].add(record.rank);
      break;
    case Record::Kind::waiting:
      step.waiting.add(record.rank);
      break;
    case Record::Kind::died:
      step.died[record.text].add(record.rank);
      break;
    case Record::Kind::lost:
      step.lost.add(record.rank);
      break;
    case Record::Kind::bye:
      said_bye_ = true;
      break;
    case Record::Kind::joined:
    case Record::Kind::data:
      break;
  }
}

void JobLog::add_output(std::string_view line) {
  if (line.find_first_not_of("-= \t") == std::string_view::npos) return;
  output_.push_back(printable(line.substr(0, kOutputLineBytes)));
  if (output_.size() > kOutputLines) output_.pop_front();
}

bool JobLog::is_complete(int step) const {
  const Step& state = at(step);
  return hello_ && state.ended && state.died.empty() && state.lost.empty() &&
         state.outcome.ranks == everyone_;
}

const harness::Outcome& JobLog::outcome(int step) const {
  return is_complete(step) ? at(step).outcome : at(step).early;
}

bool JobLog::all_ranks_past_deadline() const {
  const Step& step = at(current_);
  const RankSet silent =
      everyone_.without(all_of(step.late)).without(step.waiting).without(step.victims);
  return !step.late.empty() && silent.empty();
}

std::optional<int> JobLog::first_death_step() const {
  for (int step = kInitStep; step <= finalize_step(); ++step) {
    if (!at(step).died.empty() || !at(step).lost.empty()) return step;
  }
  return std::nullopt;
}

int JobLog::first_open_step() const {
  if (!hello_) return current_;  // MPI_Init, or a case with Effect::opens
  int step = 0;
  while (step < finalize_step() && is_complete(step)) ++step;
  return step;
}

std::optional<Trouble> JobLog::trouble(const Ending& ending) const {
  const int step = first_open_step();
  std::optional<Trouble> result;
  if (const auto death = first_death_step()) {
    result = Trouble{std::min(*death, step), Status::crash, deaths(at(*death))};
    if (!ending.process_end.empty()) result->message += "\n" + ending.process_end;
  } else if (opening_failed()) {
    result = Trouble{step, Status::fail, "the run ends here, as any other case might hang"};
  } else if (ending.missed_deadline && step == current_) {
    result = at_deadline(step, ending);
  } else if (step < finalize_step() || !said_bye_ || ending.process_failed) {
    result = without_notice(step, ending);
  }
  if (result) result->message += last_output();
  return result;
}

std::string JobLog::where(const RankSet& ranks) const {
  return hello_ ? locate(ranks, hello_->hosts) : ranks.phrase();
}

std::string JobLog::deaths(const Step& step) const {
  std::vector<std::string> lines;
  lines.reserve(step.died.size() + 1);
  for (const auto& [manner, ranks] : step.died) lines.push_back(where(ranks) + " " + manner);
  if (const RankSet silent = step.lost.without(all_of(step.died)); !silent.empty()) {
    lines.push_back(where(silent) + " vanished unordered, as by SIGKILL or MPI_Abort");
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Trouble JobLog::at_deadline(int index, const Ending& ending) const {
  const Step& step = at(index);
  const char* what = index == kInitStep ? "the launch or MPI_Init" : "the case";
  Trouble result{
      index, Status::timeout,
      fmt::format("{} did not finish within {:g} s",
                  index == finalize_step() ? "MPI_Finalize" : what, *ending.missed_deadline)};
  for (const auto& [call, ranks] : step.late) {
    result.message += fmt::format("\nnot arrived: {}{}{}", where(ranks),
                                  call.empty() ? "" : ", in or after ", call);
  }
  if (!step.waiting.empty()) result.message += "\narrived: " + where(step.waiting);
  const RankSet silent = everyone_.without(all_of(step.late))
                             .without(step.waiting)
                             .without(step.victims)
                             .without(step.outcome.ranks);
  if (silent.empty() || index == finalize_step()) return result;

  if (ending.fault_tolerant && ending.hears_every_rank && silent != everyone_) {
    result.status = Status::crash;
    result.message =
        where(silent) + " vanished unordered, as by SIGKILL or MPI_Abort\n" + result.message;
  } else {
    // Rank 0 relays for the ranks on other hosts, if it has arrived itself.
    const bool certain = ending.hears_every_rank || step.waiting.contains(0);
    result.message +=
        (certain ? "\nnot arrived, and silent: " : "\nnothing is known of ") + where(silent);
  }
  return result;
}

Trouble JobLog::without_notice(int index, const Ending& ending) const {
  const std::string cause = ending.process_end.empty() ? "" : ": " + ending.process_end;
  if (index == kInitStep) {
    return {index, ending.by_signal ? Status::crash : Status::error,
            "the job ended before MPI_Init had returned" + cause};
  }
  if (index == finalize_step())
    return {index, Status::crash, "the job ended in MPI_Finalize" + cause};
  if (!at(index).ended) return {index, Status::crash, "the job ended during this case" + cause};
  return {index, Status::crash,
          where(everyone_.without(at(index).outcome.ranks)) +
              " vanished unordered, before finishing the case"};
}

std::string JobLog::last_output() const {
  if (output_.empty()) return "";
  return fmt::format("\nthe last output was:\n  {}", fmt::join(output_, "\n  "));
}

}  // namespace commtest::launch
