#pragma once

#include "cmd/session.hpp"
#include "core/accept/runner.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"
#include "suites/accept/options.hpp"

namespace commtest::cmd {

// Starts the jobs of an acceptance through a session.
class AcceptRunner : public accept::Runner {
 public:
  AcceptRunner(Session& session, CommandFor command_for, suites::accept::Options options)
      : session_(session), command_for_(std::move(command_for)), options_(std::move(options)) {}

  std::vector<harness::HostSlots> hosts() const override { return session_.driver().hosts(); }
  bool has_home_job() const override { return session_.driver().has_home_job(); }
  bool can_start_jobs() const override { return session_.can_start_jobs(); }
  bool is_interrupted() const override { return launch::stop_signal() != 0; }

  std::vector<Published> run_all(const harness::Cases& cases) override {
    return session_.run(cases, command_for_);
  }

  void announce(const harness::Cases& cases) override { session_.announce(cases); }

  StageResult run_stage(const harness::Cases& cases) override {
    StageResult stage = session_.run_stage(cases, command_for_);
    for (const report::CaseResult& result : session_.report().cases) {
      if (result.message == launch::kPaused) stage.put_off.insert(result.id);
    }
    return stage;
  }

  std::vector<GroupResult> try_on(const std::vector<std::vector<harness::HostSlots>>& groups,
                                  const harness::Cases& cases) override {
    return session_.try_on(groups, cases);
  }

  void place_on(std::vector<harness::HostSlots> hosts,
                std::optional<harness::TableLayout> table) override {
    session_.driver().place_on(std::move(hosts));
    session_.settings().table = std::move(table);
  }

  void resume_burn_in_at(double seconds) override {
    options_.burnt = seconds;
    set_options(session_.settings(), options_);
  }

 private:
  Session& session_;
  CommandFor command_for_;
  suites::accept::Options options_;
};

}  // namespace commtest::cmd
