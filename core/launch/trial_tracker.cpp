#include "core/launch/trial_tracker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

using harness::Problem;
using harness::Progress;
using harness::Status;

// Each crash costs a launch, and each hang a whole deadline. So a case gives a function up when
// that many of its first trials have each ended a job, and all functions after that many in all.
struct Patience {
  int from_the_start;
  int in_all;
};
constexpr Patience kWithCrashes = {4, 32};
constexpr Patience kWithHangs = {2, 3};

constexpr int kMostLostResults = 2;

constexpr double kLongerWait = 8;
constexpr double kLongestShortWait = 10;  // seconds

// Stands for a defect in Progress::given_up, and makes trials count as not reached.
const std::string kNoDefect;

// A witness job makes only one record's trials. So if it ends in none that can be named, but in
// MPI_Finalize or without a word, it is held against what may come of any of them.
bool explains_end_of_witnesses(harness::Expectation expected, const std::string& case_id,
                               const Problem& problem) {
  const bool is_silent = problem.signal == Problem::kVanished && problem.step.empty();
  if (!problem.function.empty() ||
      (!is_silent && problem.step != name(harness::TrialStep::finalize)))
    return false;
  for (harness::TrialPattern& pattern : expected.trials) {
    if (!pattern.is_held()) continue;
    pattern.functions.clear();
    pattern.arguments.clear();
    if (!is_silent) continue;
    for (harness::Matches& outcome : pattern.outcomes) {
      for (const char* unknown : {harness::kStep, harness::kStart}) outcome.erase(unknown);
    }
  }
  return expected.covers(case_id, problem);
}

}  // namespace

void TrialTracker::enrol(Batch& batch) {
  // The jobs of one variant and round share their witnesses, but for a case that starts MPI itself.
  const Slot first = batch.slots.empty() ? Slot() : batch.slots.front();
  const harness::Start start =
      batch.slots.empty() ? harness::Start::init : work_.cases[first.index].needs.start;
  const auto kind = std::tuple(batch.variant, first.round, batch.quiet,
                               start == harness::Start::none ? first.index : -1);
  batch.series = series_.try_emplace(kind, static_cast<int>(series_.size())).first->second;
  for (Slot& slot : batch.slots) {
    slot.ticket = ++tickets_;
    entries_[slot.ticket] = {.slot = slot, .series = batch.series, .parts = {{Witness(), Part()}}};
  }
}

bool TrialTracker::is_new(const Slot& slot, const Problem& problem,
                          const std::vector<harness::Host>& hosts) const {
  return fails_run(problem.status, false) && problem.known_issue.empty() &&
         known::issue_for(work_.issues, work_.cases[slot.index].id, problem, size_of(hosts)) ==
             nullptr;
}

// The problem is yet to be put down to an algorithm, so any that its job forces may be the one.
std::string TrialTracker::known_as(const Slot& slot, const Problem& problem,
                                   const std::vector<harness::Host>& hosts,
                                   const Batch& batch) const {
  const std::string& case_id = work_.cases[slot.index].id;
  const std::string& witnessed = batch.witness.defect;
  if (!batch.witness.empty() &&
      explains_end_of_witnesses(known::issue_named(work_.issues, witnessed)->expected, case_id,
                                problem))
    return witnessed;
  std::vector<std::string> algorithms = batch.algorithms;
  algorithms.emplace_back();
  Problem supposed = problem;
  for (const std::string& algorithm : algorithms) {
    supposed.algorithm = algorithm;
    if (const known::Issue* const issue =
            known::issue_for(work_.issues, case_id, supposed, size_of(hosts)))
      return issue->defect.id;
  }
  return "";
}

bool TrialTracker::take(Attempt attempt, Slot& slot, Batch& batch) {
  Entry& entry = entries_.at(slot.ticket);
  std::optional<Trouble> trouble = std::exchange(attempt.trouble, {});
  if (trouble) {
    Problem& problem = trouble->problem;
    problem.known_issue = known_as(slot, problem, attempt.hosts, batch);
    // The short wait is for the hang that a record expects. This may be mere slowness, so
    // the job is tried again with a longer one, and in the end with the case's own.
    if (problem.status == Status::timeout && problem.known_issue.empty() && !batch.home &&
        batch.known_hang_seconds) {
      *batch.known_hang_seconds *= kLongerWait;
      if (*batch.known_hang_seconds > kLongestShortWait) batch.known_hang_seconds.reset();
      return true;
    }
  }
  harness::Outcome& outcome = attempt.run.outcome;
  entry.hosts = attempt.hosts;
  entry.run.variant = attempt.run.variant;
  entry.run.seconds += attempt.run.seconds;
  entry.run.suspects = attempt.run.suspects;
  entry.has_new_problem |= std::ranges::any_of(
      outcome.problems, [&](const Problem& one) { return is_new(slot, one, attempt.hosts); });
  if (attempt.is_complete) hold(outcome, slot, batch);
  outcome.held.clear();
  entry.run.outcome.merge(outcome);
  // The case runs again, and the problems that its ranks sent at once still count.
  if (attempt.has_lost_result && !batch.home && !batch.paired &&
      ++entry.lost_results <= kMostLostResults)
    return true;

  Part& part = entry.parts.at(batch.witness);
  const std::optional<Problem> unplaced = std::exchange(part.unplaced, {});
  if (unplaced && trouble && trouble->problem.status == Status::crash) {
    // A launcher that ends a traced job may drop the library's words with the records in its queue.
    copy_last_output(*unplaced, trouble->problem);
  } else if (unplaced) {
    entry.has_new_problem |= unplaced->known_issue.empty();
    entry.run.outcome.add(*unplaced);
  }
  const bool goes_on = trouble && goes_on_after(std::move(*trouble), attempt, slot, batch);
  has_new_problem_ |= entry.has_new_problem;
  if (goes_on) return true;
  if (!attempt.is_complete) {
    const std::string cause = entry.run.trouble ? entry.run.trouble->known_issue : kNoDefect;
    if (!batch.witness.empty()) {
      leave_rest(slot, batch.witness, {{Progress::kEveryFunction, cause}});
    } else if (attempt.has_trials && (!entry.run.trouble || entry.run.trouble->ended_job())) {
      // An end that is only a warning is a legal answer to the whole case.
      entry.run.outcome.leave(1, cause);  // and however many follow
    }
  }
  if (runs_again(slot, batch)) return true;
  close(slot, batch.witness);
  return false;
}

// One run cannot tell a rare defect from a common one that looks the same. Several can.
bool TrialTracker::runs_again(Slot& slot, Batch& batch) {
  Entry& entry = entries_.at(slot.ticket);
  if (!batch.isolated || batch.home || !batch.witness.empty() || entry.parts.size() > 1 ||
      entry.has_new_problem)
    return false;
  const std::string defect = entry.run.trouble ? entry.run.trouble->known_issue : kNoDefect;
  Rerun rerun = entry.rerun;
  if (rerun.defect.empty() && !defect.empty()) {
    rerun = {defect, known::issue_named(work_.issues, defect)->runs_after_showing()};
  } else if (defect == rerun.defect) {
    // In a run of several rounds, the rate of them all decides.
    has_new_problem_ |= !defect.empty() && work_.rounds == 1;
    return false;
  }
  if (rerun.runs_left-- == 0) return false;
  observer_.finished(entry.slot, entry.run, entry.hosts);
  observer_.runs_again();
  slot = entry.slot;
  entry = {.slot = slot, .series = entry.series, .parts = {{Witness(), Part()}}, .rerun = rerun};
  batch.known_hang_seconds.reset();  // slowness must not count as a second showing
  return true;
}

bool TrialTracker::goes_on_after(Trouble trouble, const Attempt& attempt, Slot& slot,
                                 Batch& batch) {
  Entry& entry = entries_.at(slot.ticket);
  Problem& problem = trouble.problem;
  const bool is_known = !problem.known_issue.empty();
  const bool may_go_on =
      !attempt.is_complete && !batch.home && !batch.paired && problem.ended_job();
  // The job ended without a word, as by MPI_Abort. The next one says which trial it is in.
  if (may_go_on && problem.function.empty() && problem.signal == Problem::kVanished &&
      attempt.has_trials && !slot.progress.is_traced &&
      (!batch.witness.empty() || (work_.resumes_after_new && !work_.fails_fast))) {
    slot.progress.is_traced = true;
    entry.parts.at(batch.witness).unplaced = problem;
    return true;
  }
  entry.has_new_problem |= !is_known && fails_run(problem.status, false);
  if (is_known && !batch.witness.empty() && !problem.function.empty()) {
    Witnesses& witnesses = witnesses_.at({batch.series, batch.witness});
    witnesses.shown[problem.function] = problem.known_issue;
    witnesses.is_elusive = false;
  }
  if (trouble.place.index > 0) {
    harness::Outcome::HeldTrials& run = entry.parts.at(batch.witness).run;
    run[problem.function] = std::max(run[problem.function], trouble.place.nth);
  }
  if (!may_go_on || problem.function.empty() || (!is_known && !work_.resumes_after_new)) {
    if (!attempt.is_complete && batch.witness.empty())
      entry.run.outcome.trials.run += std::max<std::int64_t>(trouble.place.index, 1);
    if (entry.run.trouble) entry.run.outcome.add(*entry.run.trouble);
    entry.run.trouble = std::move(problem);
    return false;
  }
  count_loss(trouble, slot, batch);
  entry.run.outcome.add(std::move(problem));
  return true;
}

void TrialTracker::count_loss(const Trouble& trouble, Slot& slot, const Batch& batch) {
  const auto& [problem, place] = trouble;
  if (place.index > 0) slot.progress.lost.push_back(place);
  const bool is_known = !problem.known_issue.empty();
  if (is_known && !batch.witness.empty()) return;

  if (is_known && known::issue_named(work_.issues, problem.known_issue)
                      ->ends_whole_case(work_.cases[slot.index].id)) {
    slot.progress.given_up[Progress::kEveryFunction] = problem.known_issue;
    return;
  }

  Entry& entry = entries_.at(slot.ticket);
  Part& part = entry.parts.at(batch.witness);
  const std::string& function = problem.function;
  if (!is_known) part.lost_to_new.insert(function);
  const bool is_hang = problem.status == Status::timeout;
  const Patience patience = is_hang ? kWithHangs : kWithCrashes;
  std::map<std::string, std::string>& given_up = slot.progress.given_up;
  if (++part.losses[function] >= std::max<std::int64_t>(patience.from_the_start, place.nth))
    given_up[function] = part.lost_to_new.contains(function) ? kNoDefect : problem.known_issue;
  if (++(is_hang ? entry.hangs : entry.crashes) >= patience.in_all)
    given_up[Progress::kEveryFunction] = part.lost_to_new.empty() ? problem.known_issue : kNoDefect;
}

void TrialTracker::hold(const harness::Outcome& outcome, const Slot& slot, const Batch& batch) {
  Entry& entry = entries_.at(slot.ticket);
  for (const auto& [id, functions] : outcome.held) {
    std::int64_t count = 0;
    for (const auto& function : functions) count += function.second;
    if (batch.witnessed.contains(id)) {
      entry.run.outcome.leave(count, id);
    } else if (batch.home) {
      entry.run.outcome.trials.blocked += count;
      entry.run.outcome.skipped = fmt::format("needs fresh jobs for {} that can break this library",
                                              counted(entry.run.outcome.trials.blocked, "trial"));
    } else {
      // Functions take a job each, side by side. A defect that comes and goes would waste them.
      const bool is_sure = !known::issue_named(work_.issues, id)->defect.intermittent;
      for (const auto& function : functions) {
        const Witness witness = {id, is_sure ? function.first : ""};
        if (!entry.parts.contains(witness)) await_witness(witness, slot, batch);
        entry.parts[witness].held.insert(function);
      }
    }
  }
}

void TrialTracker::await_witness(const Witness& witness, const Slot& slot, const Batch& batch) {
  const auto [place, is_first] = witnesses_.try_emplace({batch.series, witness});
  place->second.waiting.push_back({slot.index, slot.round, slot.ticket});
  if (!is_first) return;
  Batch& model = place->second.model = batch;
  model.slots = std::vector<Slot>();
  model.shares_cores = !batch.quiet;
  model.isolated = true;
  model.describes_run = model.erroneous = false;
  model.witness = witness;
  const known::Issue& issue = *known::issue_named(work_.issues, witness.defect);
  model.known_hang_seconds = issue.deadline_seconds;
  for (const auto& [ticket, entry] : entries_) {
    if (entry.series == batch.series && issue.expected.concerns(work_.cases[entry.slot.index].id))
      place->second.concerned.push_back(ticket);
  }
}

bool TrialTracker::may_get_more(const Witnesses& witnesses) const {
  return std::ranges::any_of(witnesses.concerned, [&](int ticket) {
    return entries_.contains(ticket) && entries_.at(ticket).parts.contains(Witness());
  });
}

void TrialTracker::job_ended(Batch& rest) {
  if (rest.witness.empty()) return;
  Witnesses& witnesses = witnesses_.at({rest.series, rest.witness});
  witnesses.is_running = false;
  witnesses.model.known_hang_seconds = rest.known_hang_seconds;
  witnesses.waiting.insert(witnesses.waiting.begin(), rest.slots.begin(), rest.slots.end());
  if (!rest.slots.empty()) witnesses.is_elusive = false;
  rest.slots.clear();
}

std::vector<Batch> TrialTracker::witness_jobs() {
  std::vector<Batch> batches;
  for (auto& [key, witnesses] : witnesses_) {
    if (witnesses.is_running || (witnesses.is_elusive && may_get_more(witnesses))) continue;
    const Witness& id = witnesses.model.witness;
    const std::map<std::string, std::string>& shown = witnesses.shown;
    Batch batch = witnesses.model;
    for (Slot& slot : std::exchange(witnesses.waiting, {})) {
      const auto is_shown = [&](const auto& function) { return shown.contains(function.first); };
      if (std::ranges::all_of(entries_.at(slot.ticket).parts.at(id).held, is_shown)) {
        leave_rest(slot, id, shown);
        close(slot, id);
        continue;
      }
      slot.progress.given_up.insert(shown.begin(), shown.end());
      batch.slots.push_back(std::move(slot));
    }
    if (batch.slots.empty()) continue;
    witnesses.is_running = witnesses.is_elusive = true;
    batches.push_back(std::move(batch));
  }
  return batches;
}

void TrialTracker::abandon(const Slot& slot, const Batch& batch, const std::string& reason) {
  Entry& entry = entries_.at(slot.ticket);
  entry.abandoned = reason;
  if (batch.witness.empty()) {
    entry.run.outcome.leave(1, kNoDefect);
  } else {
    witnesses_.at({batch.series, batch.witness}).is_running = false;
    leave_rest(slot, batch.witness, {{Progress::kEveryFunction, kNoDefect}});
  }
  close(slot, batch.witness);
}

// No job will count what is left of these held trials.
void TrialTracker::leave_rest(const Slot& slot, const Witness& part,
                              const std::map<std::string, std::string>& causes) {
  Entry& entry = entries_.at(slot.ticket);
  Part& open = entry.parts.at(part);
  for (const auto& [function, count] : open.held) {
    const std::int64_t run = std::min(open.run[function], count);
    entry.run.outcome.trials.run += run;
    const auto cause = causes.find(causes.contains(function) ? function : Progress::kEveryFunction);
    if (count > run || run == 0)
      entry.run.outcome.leave(std::max<std::int64_t>(count - run, 1), cause->second);
  }
}

void TrialTracker::close(const Slot& slot, const Witness& part) {
  Entry& entry = entries_.at(slot.ticket);
  if (const std::optional<Problem>& unplaced = entry.parts.at(part).unplaced) {
    entry.has_new_problem |= unplaced->known_issue.empty();
    entry.run.outcome.add(*unplaced);
  }
  entry.parts.erase(part);
  if (!entry.parts.empty()) return;
  const Entry done = std::move(entries_.extract(slot.ticket).mapped());
  if (done.abandoned.empty() || done.has_new_problem) {
    observer_.finished(done.slot, done.run, done.hosts);
  } else {
    observer_.abandoned(done.slot, done.abandoned);
  }
}

}  // namespace commtest::launch
