#include "core/launch/job_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <tuple>

#include "core/launch/dialect.hpp"
#include "core/report/message.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

using harness::kInitStep;
using harness::Problem;
using harness::Record;
using harness::Status;

constexpr std::size_t kOutputLines = 60;
constexpr int kOutputFrames = 20;
constexpr std::size_t kOutputLineBytes = 300;
constexpr const char* kOutputHeading = "\nthe last output was:";
constexpr const char* kVanished = "vanished unordered, as by SIGKILL or MPI_Abort";

RankSet all_of(const std::map<std::string, RankSet>& groups) {
  RankSet ranks;
  for (const auto& group : groups) ranks.add(group.second);
  return ranks;
}

// `label` is that of the call in which it happened.
Problem stopped_short(Status status, std::string_view label, std::string text, std::string observed,
                      RankSet ranks) {
  const ProblemKind kind = status == Status::crash     ? ProblemKind::crash
                           : status == Status::timeout ? ProblemKind::hang
                                                       : ProblemKind::setup;
  Problem problem = Problem::of(
      status, harness::read_label(label).call, "",
      {.kind = kind, .text = std::move(text), .observed = std::move(observed)}, std::move(ranks));
  if (status == Status::crash) problem.signal = Problem::kVanished;
  if (problem.call == "MPI_Finalize") problem.step = name(harness::TrialStep::finalize);
  return problem;
}

// Launchers tell of a rank's signal by its number, or by 128 more.
const char* rule_of(const Ending& ending) {
  if (!ending.exit_status) return ending.signal != 0 ? "launcher-died" : "";
  if (ending.exit_status == 0) return "status-0";
  const int signal = *ending.exit_status % 128;
  return signal == SIGABRT || signal == SIGSEGV ? "status-of-a-fault" : "other-status";
}

std::string in_or_after(std::string_view lead, std::string_view label) {
  const std::string call = harness::read_label(label).text;
  return call.empty() ? "" : fmt::format("{}in or after {}", lead, call);
}

// A record of a death has how it came about, and then its label.
std::pair<std::string, std::string> how_and_where(const std::string& text) {
  const std::size_t end = std::min(text.find(harness::kHowEnds), text.size());
  return {text.substr(0, end), text.substr(std::min(end + 1, text.size()))};
}

// Of the labels of several ranks, that of the one that holds the others up. Ranks go on to later
// trials and to those of larger groups, and wait there. A group that has only its clean-up left
// waits for those beside it.
std::string hindmost(const std::vector<std::string>& labels) {
  std::set<std::string> busy_groups;
  for (const std::string& label : labels) {
    const auto [text, call, place] = harness::read_label(label);
    if (call.step != name(harness::TrialStep::clean_up)) busy_groups.insert(place.group);
  }
  return *std::ranges::min_element(labels, {}, [&](const std::string& label) {
    auto [text, call, place] = harness::read_label(label);
    const std::vector<std::string> steps = harness::step_names();
    return std::tuple(call.function.empty(), !busy_groups.contains(place.group), place.ranks,
                      place.group, place.index, call.arguments[harness::kStart],
                      std::ranges::find(steps, call.step) - steps.begin());
  });
}

}  // namespace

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
      step.early.push_back(record);
      break;
    case Record::Kind::dying:
      step.victims.add(record.rank);
      step.outcome.merge(record.outcome);
      break;
    case Record::Kind::end:
      step.ended = true;
      step.seconds = std::max(step.seconds, record.seconds);
      step.outcome.merge(record.outcome);
      // The case before can no longer be cut short, and its outcome has all that was sent early.
      if (record.step > 0 && is_complete(record.step - 1) && is_complete(record.step))
        steps_[record.step].early = std::vector<Record>();
      break;
    case Record::Kind::late:
      if (record.rank >= 0) step.late[record.text].add(record.rank);
      break;
    case Record::Kind::waiting:
      step.waiting.add(record.rank);
      break;
    case Record::Kind::died:
      step.died[record.text].add(record.rank);
      if (!step.first_death) step.found_before_death = step.early.size();
      if (!step.first_death || record.written < step.first_death->written)
        step.first_death = record;
      break;
    case Record::Kind::lost:
      step.lost.add(record.rank);
      break;
    case Record::Kind::bye:
      said_bye_ = true;
      break;
    case Record::Kind::gave_up:
      if (!record.outcome.problems.empty()) given_up_ = record.outcome.problems.front();
      break;
    case Record::Kind::trial:
      step.announced[record.rank] = record.text;
      break;
    case Record::Kind::alive:
      step.late.clear();
      step.waiting = {};
      break;
    case Record::Kind::input:
    case Record::Kind::joined:
    case Record::Kind::data:
      break;
  }
  if (!step.died.empty() || !step.lost.empty())
    first_death_step_ = std::min(first_death_step_.value_or(record.step), record.step);
}

void JobLog::add_output(std::string_view line) {
  if (line.find_first_not_of("-= \t") == std::string_view::npos) return;
  std::string text = printable(line.substr(0, kOutputLineBytes));
  if (lost_host_.empty()) lost_host_ = host_lost_in(text);
  // The backtraces of a few ranks would push out the line that gives the cause.
  if (is_stack_frame(text) && std::ranges::count_if(output_, is_stack_frame) >= kOutputFrames)
    return;
  output_.push_back(std::move(text));
  if (output_.size() > kOutputLines) output_.pop_front();
}

bool JobLog::is_complete(int step) const {
  const Step& state = at(step);
  return hello_ && state.ended && state.died.empty() && state.lost.empty() &&
         state.outcome.ranks == everyone_;
}

// Whoever starts a step has written the end of the one before.
bool JobLog::has_lost_result(int step) const {
  return hello_ && step < current_ && !at(step).ended &&
         first_death_step_.value_or(current_) > step;
}

harness::Outcome JobLog::outcome(int index) const {
  const Step& step = at(index);
  if (is_complete(index)) return step.outcome;
  harness::Outcome found;
  for (std::size_t i = 0; i < step.early.size(); ++i) {
    for (Problem problem : step.early[i].outcome.problems) {
      if (follows_death(step, i)) {
        problem.status = Status::warn;
        problem.known_issue.clear();
        problem.example += problem.example.empty() ? "after the crash" : "; after the crash";
      }
      found.add(std::move(problem));
    }
  }
  return found;
}

// Records of two ranks can overtake each other, and the clocks of two hosts can differ.
bool JobLog::follows_death(const Step& step, std::size_t position) const {
  if (!step.first_death) return false;
  const Record& record = step.early[position];
  if (record.written > step.first_death->written) return true;
  return position >= step.found_before_death && hello_ &&
         hosts_of({record.rank, step.first_death->rank}, hello_->hosts).size() > 1;
}

bool JobLog::all_ranks_past_deadline() const {
  const Step& step = at(current_);
  return !step.late.empty() && silent_in(step).empty();
}

int JobLog::first_open_step() const {
  if (!hello_) return current_;  // MPI_Init, or the roll call
  int step = 0;
  while (step < finalize_step() && is_complete(step)) ++step;
  return step;
}

std::optional<Trouble> JobLog::trouble(const Ending& ending) const {
  const int step = first_open_step();
  if (has_lost_result(step)) {
    return Trouble{stopped_short(
        Status::error, "", "the job went on, but the launcher lost or garbled this case's result",
        "", {})};
  }
  std::optional<Trouble> result;
  if (const auto death = first_death_step_) {
    result = deaths(at(*death));
    if (*death != step) result->place = {};
    if (!ending.process_end.empty()) result->problem.symptom += "\n" + ending.process_end;
  } else if (given_up_) {
    return Trouble{*given_up_};
  } else if (ending.missed_deadline && step == current_) {
    result = at_deadline(step, ending);
  } else if (step < finalize_step() || !said_bye_ || ending.process_failed) {
    result = {without_notice(step, ending)};
  } else {
    return std::nullopt;
  }
  Problem& problem = result->problem;
  if (problem.function.empty() && problem.signal == Problem::kVanished && at(step).is_traced &&
      has_trials(step)) {
    std::vector<std::string> labels;
    for (const auto& entry : at(step).announced) labels.push_back(entry.second);
    const std::string label = hindmost(labels);
    const std::size_t line_end = std::min(problem.symptom.find('\n'), problem.symptom.size());
    problem.symptom.insert(line_end, in_or_after(", ", label));
    problem = stopped_short(Status::crash, label, problem.symptom, problem.observed, problem.ranks);
    result->place = harness::read_label(label).place;
  }
  if (problem.signal == Problem::kVanished && problem.observed == ending.process_end)
    problem.rule = rule_of(ending);
  problem.symptom += last_output();
  return result;
}

std::vector<std::string> JobLog::suspects(const Ending& ending) const {
  if (!hello_) return {};
  RankSet ranks;
  const Step& step = at(first_death_step_.value_or(current_));
  // A library may make the peers of a dead rank exit.
  if (step.first_death && !step.first_death->text.starts_with(harness::kCalledExit)) {
    ranks = {step.first_death->rank};
  } else if (given_up_) {
    ranks = given_up_->ranks;
  } else if (!lost_host_.empty()) {
    return {lost_host_};
  } else if (has_death()) {
    ranks = step.lost.empty() ? RankSet{step.first_death->rank} : step.lost;
  } else if (ending.missed_deadline && ending.hears_every_rank) {
    ranks = silent_in(step);
  }
  return hosts_of(ranks, hello_->hosts);
}

RankSet JobLog::silent_in(const Step& step) const {
  return everyone_.without(all_of(step.late)).without(step.waiting).without(step.victims);
}

std::string JobLog::where(const RankSet& ranks) const {
  return hello_ ? report::locate(ranks, hosts_of(ranks, hello_->hosts)) : ranks.phrase();
}

// They are one problem, that of the first, since it may have caused the others.
Trouble JobLog::deaths(const Step& step) const {
  std::vector<std::string> lines;
  for (const auto& [text, ranks] : step.died) {
    const auto [how, label] = how_and_where(text);
    lines.insert(text == step.first_death->text ? lines.begin() : lines.end(),
                 fmt::format("{} {}{}", where(ranks), how, in_or_after(" ", label)));
  }
  RankSet ranks = all_of(step.died);
  if (const RankSet silent = step.lost.without(ranks); !silent.empty())
    lines.push_back(fmt::format("{} {}", where(silent), kVanished));
  ranks.add(step.lost);
  const std::string text = fmt::format("{}", fmt::join(lines, "\n"));
  if (!step.first_death) return {stopped_short(Status::crash, "", text, kVanished, ranks)};

  const auto [how, label] = how_and_where(step.first_death->text);
  Trouble trouble = {stopped_short(Status::crash, label, text, how, ranks),
                     harness::read_label(label).place};
  const std::size_t signal = how.find("SIG");
  trouble.problem.signal = signal == std::string::npos
                               ? Problem::kExited
                               : how.substr(signal, how.find(' ', signal) - signal);
  return trouble;
}

Trouble JobLog::at_deadline(int index, const Ending& ending) const {
  const Step& step = at(index);
  const char* const call = index == kInitStep         ? "MPI_Init"
                           : index == finalize_step() ? "MPI_Finalize"
                                                      : "";
  const char* const what = index == kInitStep ? "the launch or MPI_Init"
                           : *call != '\0'    ? call
                                              : "the case";
  const std::string observed = fmt::format("did not finish within {:g} s", *ending.missed_deadline);
  std::vector<std::string> labels;
  for (const auto& entry : step.late) labels.push_back(entry.first);
  const std::string first = labels.empty() ? call : hindmost(labels);
  Trouble trouble = {stopped_short(Status::timeout, first, fmt::format("{} {}", what, observed),
                                   observed, all_of(step.late)),
                     harness::read_label(first).place};
  Problem& hang = trouble.problem;
  std::map<std::string, RankSet> by_text;
  for (const auto& [label, ranks] : step.late) {
    by_text[in_or_after(", ", label)].add(ranks);
    const harness::Call other = harness::read_label(label).call;
    if (other.name != hang.call && other.function == hang.function)
      hang.others[harness::kCall].insert(other.name);
  }
  for (const auto& [text, ranks] : by_text)
    hang.symptom += fmt::format("\nnot arrived: {}{}", where(ranks), text);
  if (!step.waiting.empty()) hang.symptom += "\narrived: " + where(step.waiting);
  const RankSet silent = silent_in(step).without(step.outcome.ranks);
  if (silent.empty() || index == finalize_step()) return trouble;

  if (ending.fault_tolerant && ending.hears_every_rank && silent != everyone_) {
    return {stopped_short(Status::crash, "",
                          fmt::format("{} {}\n{}", where(silent), kVanished, hang.symptom),
                          kVanished, silent)};
  }
  // Rank 0 relays for the ranks on other hosts, if it has arrived itself.
  const bool certain = ending.hears_every_rank || step.waiting.contains(0);
  hang.symptom +=
      (certain ? "\nnot arrived, and silent: " : "\nnothing is known of ") + where(silent);
  if (certain) hang.ranks.add(silent);
  return trouble;
}

Problem JobLog::without_notice(int index, const Ending& ending) const {
  const auto job_ended = [&](Status status, const char* call, const char* when) {
    const std::string cause = ending.process_end.empty() ? "" : ": " + ending.process_end;
    return stopped_short(status, call, fmt::format("the job ended {}{}", when, cause),
                         ending.process_end, {});
  };
  if (index == kInitStep) {
    return job_ended(ending.signal != 0 ? Status::crash : Status::error, "MPI_Init",
                     "before MPI_Init had returned");
  }
  if (index == finalize_step()) return job_ended(Status::crash, "MPI_Finalize", "in MPI_Finalize");
  if (!at(index).ended) return job_ended(Status::crash, "", "during this case");
  const RankSet gone = everyone_.without(at(index).outcome.ranks);
  return stopped_short(Status::crash, "",
                       where(gone) + " vanished unordered, before finishing the case", kVanished,
                       gone);
}

std::string JobLog::last_output() const {
  if (output_.empty()) return "";
  return fmt::format("{}\n  {}", kOutputHeading, fmt::join(output_, "\n  "));
}

void copy_last_output(const Problem& from, Problem& to) {
  const std::size_t start = from.symptom.find(kOutputHeading);
  if (start == std::string::npos) return;
  to.symptom = to.symptom.substr(0, to.symptom.find(kOutputHeading)) + from.symptom.substr(start);
}

}  // namespace commtest::launch
