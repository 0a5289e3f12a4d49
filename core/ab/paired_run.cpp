#include "core/ab/paired_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

#include "core/launch/proof.hpp"
#include "core/launch/verdict.hpp"
#include "core/support/json_fields.hpp"

namespace commtest::ab {
namespace {

using report::Status;

// Runs the pairs of jobs. A slot's round is its side.
class PairedRun : public launch::ResultObserver {
 public:
  PairedRun(const PairedPlan& plan, Runner& runner, report::Report& report)
      : plan_(plan), runner_(runner), report_(report) {}

  // After trouble in one case, a new pair of jobs takes the rest.
  void run_pair(harness::Cases cases, Side first) {
    for (cases_ = std::move(cases); !is_over();) {
      std::erase_if(cases_, [&](const harness::Case& test) { return is_out(test.id); });
      const std::set<std::string> finished = launch_once(first);
      const auto is_done = [&](const harness::Case& test) {
        return finished.contains(test.id) || is_out(test.id);
      };
      if (std::erase_if(cases_, is_done) == 0) return;
    }
  }

  // Those from `first` to before `end`.
  void run_stage(const harness::Cases& cases, int first, int end) {
    runner_.stage_starting(end - first);
    for (int pair = first; pair < end && !is_over(); ++pair) {
      run_pair(cases, pair % 2 == 0 ? kBase : kNew);
      runner_.pair_finished(fmt::format("pair {} of {} and {}", pair + 1, plan_.sides[kBase].label,
                                        plan_.sides[kNew].label));
    }
  }

  harness::Cases those_that_time(const std::vector<std::string>& benchmarks,
                                 harness::Cases cases) const {
    std::erase_if(cases, [&](const harness::Case& test) {
      return std::ranges::none_of(
          benchmarks, [&](const std::string& name) { return timed_.at(name).case_id == test.id; });
    });
    return cases;
  }

  bool is_over() const { return cannot_launch_ || runner_.is_interrupted(); }

  PairedResult result() const {
    PairedResult paired{.late_failure = late_failure_};
    for (const Side side : {kBase, kNew}) {
      for (const auto& [id, runs] : runs_[side]) paired.cases[side][id] = runs.combined({});
    }
    for (const std::string& name : plan_.benchmarks) {
      const auto timed = timed_.find(name);
      if (timed == timed_.end() || is_out(timed->second.case_id)) continue;
      paired.benchmarks.push_back(timed->second.pairs);
      if (plan_.accepted_ratios.contains(name))
        paired.benchmarks.back().accepted_ratio = plan_.accepted_ratios.at(name);
    }
    return paired;
  }

  void job_starting(const harness::Variant& variant) override {
    report::list_variant(variant, report_.run);
  }
  void job_started(const harness::Record& hello) override { launch::describe_run(hello, report_); }
  void case_started(const launch::Slot& slot) override { came_up_[slot.round] = true; }

  void published(const launch::Slot& slot, const std::string& json) override {
    const Json data = Json::parse(json, nullptr, false);
    if (data.contains("turns"))
      launches_[slot.round][slot.index] = report::decode_benchmark({data, cases_[slot.index].id});
  }

  void finished(const launch::Slot& slot, const launch::CaseRun& run,
                const std::vector<harness::Host>& hosts) override {
    // A benchmark gives up only if the twins cannot take turns, which is neither library's fault.
    if (run.trouble && run.trouble->kind == name(harness::ProblemKind::missing)) {
      if (!std::exchange(cannot_launch_, true)) {
        report_.findings.push_back(
            report::inconclusive({}, "The two jobs cannot take turns: " + run.trouble->symptom));
      }
      return;
    }
    add(static_cast<Side>(slot.round), launch::judge(cases_[slot.index].id, run, hosts, {}));
    ++endings_[slot.index];
    if (run.trouble && !came_up_[slot.round]) cannot_launch_ = true;
  }

  void job_failed_after(const launch::Slot& last, const std::string& message) override {
    if (late_failure_[last.round].empty()) late_failure_[last.round] = message;
  }

 private:
  struct Timed {
    std::string case_id;
    tracking::Pairs pairs;
  };

  bool is_out(const std::string& id) const { return out_.contains(id); }

  void add(Side side, report::CaseResult run) {
    if (run.status != Status::pass) out_.insert(run.id);
    runs_[side][run.id].add(std::move(run));
  }

  // Returns the ids of the cases that both sides finished.
  std::set<std::string> launch_once(Side first) {
    const known::Issues none;
    const launch::Work work{cases_, plan_.settings, none};
    const Both<launch::Plan> plans = {make_plan(work, {plan_.sides[kBase]}),
                                      make_plan(work, {plan_.sides[kNew]})};
    for (const Side side : {kBase, kNew}) {
      for (const launch::Unrunnable& entry : plans[side].unrunnable) {
        const harness::Case& test = cases_[entry.index];
        add(side, {.id = test.id,
                   .suite = test.suite(),
                   .status = entry.status,
                   .message = entry.reason});
      }
    }
    if (!plans[kBase].unrunnable.empty() || !plans[kNew].unrunnable.empty()) return {};
    for (std::size_t job = 0; job < plans[kBase].fresh.size() && !is_over(); ++job) {
      came_up_ = {};
      runner_.run(pair_up(plans, job, first), work, *this);
    }
    return collect(first);
  }

  launch::Plan pair_up(const Both<launch::Plan>& plans, std::size_t job, Side first) const {
    std::random_device random;
    const std::string pair_name = fmt::format("commtest-{:08x}{:08x}", random(), random());
    launch::Plan pair;
    for (const Side side : {first, first == kBase ? kNew : kBase}) {
      launch::Batch& batch = pair.fresh.emplace_back(plans[side].fresh[job]);
      pair.variants.push_back(plans[side].variants[batch.variant]);
      batch.variant = static_cast<int>(pair.variants.size()) - 1;
      batch.paired = true;
      batch.describes_run = side == kNew && runs_[kNew].empty();
      for (launch::Slot& slot : batch.slots) slot.round = side;
      batch.suite_options = runner_.options_for_turns(pair_name, side == first);
    }
    return pair;
  }

  std::set<std::string> collect(Side first) {
    std::set<std::string> finished;
    for (const auto& [index, endings] : std::exchange(endings_, {})) {
      if (endings < 2) continue;
      finished.insert(cases_[index].id);
      if (!launches_[kBase].contains(index) || !launches_[kNew].contains(index)) continue;
      Timed& timed = timed_[launches_[kBase][index].name];
      timed.case_id = cases_[index].id;
      timed.pairs.add(launches_[kBase][index], launches_[kNew][index], first == kBase);
    }
    launches_ = {};
    return finished;
  }

  const PairedPlan& plan_;
  Runner& runner_;
  report::Report& report_;
  Both<std::map<std::string, launch::Repeats>> runs_;
  std::set<std::string> out_;  // the cases that a side has not passed
  std::map<std::string, Timed> timed_;
  Both<std::string> late_failure_;
  bool cannot_launch_ = false;

  // Of the jobs that run now.
  harness::Cases cases_;
  Both<bool> came_up_{};
  std::map<int, int> endings_;  // on how many sides each case has ended
  Both<std::map<int, report::Benchmark>> launches_;
};

}  // namespace

PairedResult run_pairs(const PairedPlan& plan, Runner& runner, report::Report& report) {
  PairedRun run(plan, runner, report);
  run.run_stage(plan.cases, 0, plan.pairs);
  if (plan.threshold) {
    const tracking::SecondStage stage =
        tracking::plan_second_stage(run.result().benchmarks, *plan.threshold);
    if (!stage.benchmarks.empty())
      run.run_stage(run.those_that_time(stage.benchmarks, plan.cases), plan.pairs,
                    stage.pairs_in_all);
  }
  return run.result();
}

}  // namespace commtest::ab
