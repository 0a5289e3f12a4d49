#include "core/accept/acceptance.hpp"

#include <gtest/gtest.h>

#include "core/accept/bad_hosts.hpp"
#include "core/accept/burn_in.hpp"
#include "tests/unit/accept/simulation.hpp"

namespace commtest::accept {
namespace {

using report::Status;
using Complaints = std::multiset<std::string>;

constexpr const char* kReach = "accept.reach";
constexpr const char* kSweep = "accept.sweep";
constexpr const char* kTraffic = "accept.traffic";
constexpr const char* kBurnIn = "accept.burn_in";

bool has_host(const Slots& hosts, const std::string& name) {
  return std::ranges::count(hosts, name, &harness::HostSlots::name) > 0;
}

// Five like hosts, on which a job ends at its first case that `status_on` lets crash.
class FakeCluster : public Runner {
 public:
  report::Report written;
  Slots placed = {{"n0", 1}, {"n1", 1}, {"n2", 1}, {"n3", 1}, {"n4", 1}};
  std::function<Status(const std::string& id, const Slots& hosts)> status_on =
      [](const std::string&, const Slots&) { return Status::pass; };
  std::vector<std::string> suspects;  // of each crash
  std::string interrupt_in;           // the id of a case
  bool is_users_job = false;
  int jobs = 0;
  std::vector<double> burn_in_starts;

  Slots hosts() const override { return placed; }
  bool has_home_job() const override { return is_users_job; }
  bool can_start_jobs() const override { return !is_users_job; }
  bool is_interrupted() const override { return is_interrupted_; }
  void place_on(Slots hosts, std::optional<harness::TableLayout> /*table*/) override {
    placed = std::move(hosts);
  }
  void resume_burn_in_at(double seconds) override { burnt_ = seconds; }

  void announce(const harness::Cases& cases) override {
    for (const harness::Case& test : cases)
      written.cases.push_back({.id = test.id, .suite = test.suite()});
  }

  std::vector<report::Published> run_all(const harness::Cases& cases) override {
    announce(cases);
    return run_stage(cases).published;
  }

  StageResult run_stage(const harness::Cases& cases) override {
    GroupResult job = launch(cases, placed);
    StageResult stage{std::move(job.published)};
    for (const report::CaseResult& result : job.results) {
      *std::ranges::find(written.cases, result.id, &report::CaseResult::id) = result;
      if (result.status == Status::crash)
        stage.unfinished.push_back({result.id, result.problems.front(), suspects});
    }
    for (std::size_t i = job.results.size(); i < cases.size(); ++i)
      stage.put_off.insert(cases[i].id);
    return stage;
  }

  std::vector<GroupResult> try_on(const std::vector<Slots>& groups,
                                  const harness::Cases& cases) override {
    std::vector<GroupResult> results;
    for (const Slots& group : groups) results.push_back(launch(cases, group));
    return results;
  }

 private:
  GroupResult launch(const harness::Cases& cases, const Slots& hosts) {
    ++jobs;
    GroupResult job;
    for (const harness::Case& test : cases) {
      is_interrupted_ = is_interrupted_ || test.id == interrupt_in;
      if (is_interrupted_) break;
      const Status status = status_on(test.id, hosts);
      report::CaseResult& result = job.results.emplace_back(
          report::CaseResult{.id = test.id, .suite = test.suite(), .status = status});
      if (status != Status::pass) {
        result.problems.push_back({.status = status, .symptom = "broken"});
        for (const harness::HostSlots& host : hosts) result.problems[0].hosts.push_back(host.name);
      }
      if (test.id == kBurnIn) {
        burn_in_starts.push_back(burnt_);
        job.published.push_back(
            {test.id, 0, progress_entry(status == Status::crash ? 20 : 60, 60, false)});
      }
      if (status == Status::crash) {
        job.trouble = "broken";
        break;
      }
      if (test.id == kSweep) measure(hosts, job.published);
    }
    return job;
  }

  static void measure(const Slots& hosts, std::vector<report::Published>& published) {
    Discovery discovery;
    std::vector<Measurement> measurements;
    for (int high = 0; high < std::ssize(hosts); ++high) {
      discovery.hosts.push_back({.name = hosts[high].name});
      for (int low = 0; low <= high; ++low) measurements.push_back({{{low, high}}, {1000, 2}});
    }
    published.push_back({kSweep, 0, discovery_entry(discovery)});
    published.push_back({kSweep, 0, measurements_entry(measurements)});
  }

  bool is_interrupted_ = false;
  double burnt_ = 0;
};

class Acceptances : public testing::Test {
 protected:
  Plan plan{.measurements = {{.id = kReach}, {.id = kSweep}, {.id = kTraffic}},
            .roll_call = kReach,
            .traffic = kTraffic,
            .conformance = {{.id = "op.a"}, {.id = "op.b"}},
            .library_suites = {"op"}};
  FakeCluster cluster;

  // The cases that match go so wherever the host has a rank; everywhere if it is "".
  void plant(Status status, const std::string& prefix, const std::string& host) {
    cluster.status_on = [=](const std::string& id, const Slots& hosts) {
      return id.starts_with(prefix) && (host.empty() || has_host(hosts, host)) ? status
                                                                               : Status::pass;
    };
  }

  Complaints run() {
    run_acceptance(plan, cluster, cluster.written);
    return complaints(cluster.written);
  }

  Status status_of(const std::string& id) const {
    return std::ranges::find(cluster.written.cases, id, &report::CaseResult::id)->status;
  }

  std::optional<std::string> bad_hosts(const std::string& earlier) const {
    return render_bad_hosts(cluster.written, earlier);
  }
};

TEST_F(Acceptances, SoundHostsTakeTwoJobsAndClearTheList) {
  EXPECT_EQ(run(), Complaints());
  EXPECT_EQ(cluster.jobs, 2);
  EXPECT_EQ(verdict(cluster.written), report::Verdict::good);
  EXPECT_EQ(bad_hosts("n1\n"), "");
}

TEST_F(Acceptances, ADeadHostIsSetAsideAndTheRestAreJudged) {
  plant(Status::crash, "", "n3");
  EXPECT_EQ(run(), Complaints{"unreachable-host n3"});
  EXPECT_FALSE(has_host(cluster.placed, "n3"));
  EXPECT_EQ(status_of("op.b"), Status::pass);
  EXPECT_EQ(status_of("host.n4"), Status::pass);
  EXPECT_EQ(bad_hosts("n1\n"), "n3\n");
}

TEST_F(Acceptances, AHostThatEndsOneMeasurementIsFound) {
  plant(Status::crash, kTraffic, "n1");
  EXPECT_EQ(run(), Complaints{"failed-host n1"});
  EXPECT_EQ(status_of(kTraffic), Status::pass);
}

TEST_F(Acceptances, WhereNoJobStartsNoHostIsBlamedOrCleared) {
  plant(Status::crash, "", "");
  EXPECT_EQ(run(), Complaints{kNotMeasured});
  EXPECT_EQ(status_of("op.a"), Status::not_run);
  EXPECT_EQ(bad_hosts("n1\n"), "n1\n");
  EXPECT_EQ(bad_hosts("\n"), std::nullopt);
}

TEST_F(Acceptances, AWrongResultThatFollowsAHostIsThatHosts) {
  plant(Status::fail, "op.a", "n2");
  EXPECT_EQ(run(), Complaints{"failed-host n2"});
}

TEST_F(Acceptances, AWrongResultEverywhereFailsTheRunAndNamesNoHost) {
  plant(Status::fail, "op.a", "");
  EXPECT_EQ(run(), Complaints{"library-defect"});
  EXPECT_EQ(status_of("op.a"), Status::fail);
  EXPECT_EQ(verdict(cluster.written), report::Verdict::bad);
  EXPECT_EQ(bad_hosts(""), "");
}

TEST_F(Acceptances, TheCasesAfterACrashOfTheLibraryStillRun) {
  plant(Status::crash, "op.a", "");
  EXPECT_EQ(run(), Complaints{"library-defect"});
  EXPECT_EQ(status_of("op.b"), Status::pass);
}

TEST_F(Acceptances, AHostThatDropsOutOnceIsNamedIfItAloneIsSuspected) {
  cluster.suspects = {"n4"};
  cluster.status_on = [is_first = true](const std::string& id, const Slots&) mutable {
    return id == "op.a" && std::exchange(is_first, false) ? Status::crash : Status::pass;
  };
  EXPECT_EQ(run(), Complaints{"failed-host n4"});
  EXPECT_EQ(status_of("op.a"), Status::pass);
}

TEST_F(Acceptances, TheBurnInGoesOnWithoutAHostThatDiesInIt) {
  plan.burn_in = harness::Case{.id = kBurnIn};
  plan.burn_in_seconds = 60;
  cluster.status_on = [has_died = false](const std::string& id, const Slots& hosts) mutable {
    has_died = has_died || id == kBurnIn;
    return has_died && has_host(hosts, "n0") ? Status::crash : Status::pass;
  };
  EXPECT_EQ(run(), Complaints{"unreachable-host n0"});
  EXPECT_EQ(cluster.burn_in_starts, (std::vector<double>{0, 20}));
  EXPECT_EQ(status_of(kBurnIn), Status::pass);
}

TEST_F(Acceptances, ASuiteThatNeedsTheWholeTableIsSkippedOnFewerHosts) {
  plan.table.emplace();
  plan.table_suites = {"topology"};
  plan.conformance.push_back({.id = "topology.a"});
  plant(Status::crash, "", "n3");
  run();
  EXPECT_EQ(status_of("topology.a"), Status::skip);
}

TEST_F(Acceptances, TheUsersJobIsTheOnlyOne) {
  cluster.is_users_job = true;
  plant(Status::fail, "op.a", "n2");
  EXPECT_EQ(run(), Complaints{"library-defect"});
  EXPECT_EQ(cluster.jobs, 1);
}

TEST_F(Acceptances, ARequiredSuiteThatDidNotRunIsInconclusive) {
  plan.policy.required_suites = {"op", "coll"};
  EXPECT_EQ(run(), Complaints{"inconclusive"});
}

TEST_F(Acceptances, AHostThatWasLeftOutStaysOnTheList) {
  plan.left_out = {"n9"};
  run();
  EXPECT_EQ(bad_hosts("N1\nn9\n"), "n9\n");
}

TEST_F(Acceptances, AnInterruptedRunClearsNoHost) {
  cluster.interrupt_in = "op.b";
  run();
  EXPECT_FALSE(cluster.written.run.complete);
  EXPECT_EQ(bad_hosts("n1\n"), "n1\n");
}

}  // namespace
}  // namespace commtest::accept
