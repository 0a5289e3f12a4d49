#include "suites/kit/subcontext.hpp"

#include <stdexcept>

namespace commtest::kit {
namespace {

class ListenerUplink : public harness::Uplink {
 public:
  explicit ListenerUplink(const SubcontextListener& listener) : listener_(listener) {}

  void entering(const char* call, harness::TrialStep /*step*/, int /*start*/) override {
    listener_.entering(call);
  }
  void found(const harness::Problem& problem) override { listener_.found(problem); }

  void entering_trial(const harness::TrialKey&, const harness::TrialPlace&) override { refuse(); }
  void leaving_trial() override {}
  void announce_trial() override { refuse(); }
  void publish(const Json& /*data*/) override { refuse(); }
  void die(const harness::Outcome& /*outcome*/, std::int64_t /*microseconds*/) override {
    refuse();
  }
  void renew_deadline() override { refuse(); }
  void give_up(const harness::Problem& /*problem*/) override { refuse(); }

 private:
  static void refuse() { throw std::logic_error("only the case's own Context reaches the driver"); }

  const SubcontextListener& listener_;
};

ProblemKind kind_named(const std::string& text) {
  for (int index = 0; index <= static_cast<int>(ProblemKind::hang); ++index) {
    if (const auto kind = static_cast<ProblemKind>(index); name(kind) == text) return kind;
  }
  return ProblemKind::setup;
}

}  // namespace

harness::Outcome run_in_subcontext(int rank, int size, const harness::Settings& settings,
                                   const SubcontextListener& listener,
                                   const std::function<void(harness::Context&)>& body) {
  ListenerUplink uplink(listener);
  const harness::TrialPlan plan;
  const harness::Progress progress;
  harness::Context t(rank, size, settings, uplink, "", plan, progress);
  try {
    body(t);
  } catch (const harness::LeaveCase&) {  // NOLINT(bugprone-empty-catch): the outcome says why
  } catch (const std::exception& error) {
    listener.found(harness::Problem::of(harness::Status::error, {}, "the case threw an exception",
                                        {ProblemKind::setup, error.what()}, {rank}));
  }
  return t.outcome();
}

void adopt(harness::Context& t, const harness::Problem& problem) {
  harness::Symptom symptom = {
      kind_named(problem.kind), problem.symptom, problem.expected, problem.observed,
      problem.example,          problem.output,  problem.rule};
  const harness::Call call = {problem.call, problem.arguments};
  if (problem.status == harness::Status::warn) {
    t.warn(problem.subject, std::move(symptom), call);
  } else if (problem.status != harness::Status::error) {
    t.fail(problem.subject, std::move(symptom), call);
  } else {
    try {
      t.error(problem.subject, std::move(symptom));
    } catch (const harness::LeaveCase&) {  // NOLINT(bugprone-empty-catch): its finder has left
    }
  }
}

}  // namespace commtest::kit
