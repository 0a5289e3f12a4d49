#include "cmd/in_turns.hpp"

#include "cmd/progress.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"

namespace commtest::cmd {
namespace {

class PairRunner : public ab::Runner {
 public:
  explicit PairRunner(Session& session) : session_(session) {}

  void run(const launch::Plan& plan, const launch::Work& work,
           launch::Observer& observer) override {
    session_.driver().run(plan, work, observer);
  }

  bool is_interrupted() const override { return launch::stop_signal() != 0; }

  std::map<std::string, std::string> options_for_turns(const std::string& pair_name,
                                                       bool goes_first) const override {
    auto options = harness::options_of<suites::bench::Options>(session_.settings());
    options.sampling.pairing = {pair_name, goes_first};
    return {{suites::bench::Options::kSuite, dump_json(options)}};
  }

  void stage_starting(int pairs) override {
    progress_.emplace(session_.outputs().progress_fd(), session_.outputs().detail(), pairs);
  }

  void pair_finished(const std::string& title) override {
    progress_->finished({.id = title, .status = report::Status::pass});
  }

 private:
  Session& session_;
  std::optional<Progress> progress_;
};

}  // namespace

ab::PairedResult time_in_turns(Session& session, const ab::Both<harness::Variant>& sides,
                               const BenchChoice& choice, int pairs,
                               std::optional<double> threshold) {
  launch::watch_signals();
  PairRunner runner(session);
  return ab::run_pairs(
      {sides, choice.cases, choice.benchmarks, session.settings(), pairs, threshold}, runner,
      session.report());
}

}  // namespace commtest::cmd
