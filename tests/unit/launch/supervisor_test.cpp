#include "core/launch/supervisor.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "core/harness/journal.hpp"
#include "core/launch/process.hpp"
#include "core/support/files.hpp"
#include "tests/unit/launch/finished_job.hpp"

namespace commtest::launch {
namespace {

using Lines = std::vector<std::string>;
using RecordKind = harness::Record::Kind;

// Plays jobs of two ranks, in which a case does what its id says.
struct Script : JobStarter {
  std::unique_ptr<JobProcess> start(const harness::Variant& variant, const harness::JobSpec& spec,
                                    bool /*shares_cores*/) override {
    std::string ids;
    for (const auto& step : spec.steps) ids += " " + step.case_id;
    started.push_back(variant.label + ":" + ids);
    Pipe pipe;
    const bool whole = variant.label != cannot_start && play(spec, pipe.write_end.get());
    return std::make_unique<FinishedJob>(std::move(pipe.read_end), !whole);
  }

  bool play(const harness::JobSpec& spec, int fd) const {
    int step = harness::kInitStep;
    const auto send = [&](const harness::Record& record) {
      write_lines(fd, spec.token, record.kind, 0, step, encode_body(record));
    };
    send({.kind = RecordKind::hello, .hosts = {{"n0", "n0", RankSet::all(size)}}});
    bool spoiled = false;
    for (const auto& [id, seconds, progress] : spec.steps) {
      ++step;
      send({.kind = RecordKind::start});
      if (id == "torn") {
        const std::string piece = spec.token + R"( H 0 -1 7 900 + a":"1","b":"2","c":")";
        write_all(fd, fmt::format("{0}\n{0}the last words\n", piece));
        write_all(fd, spec.token + " H 0 -1 17and more\n");
        write_all(fd, "88326 16 . l,\"seconds\":0.0};\n");
        write_all(fd, spec.token.substr(0, 12) + "\nresized(MPI_INT, 0, ;\n");
      }
      if (id == "crashes" || id == "torn") {
        send({.kind = RecordKind::died, .text = "died of SIGSEGV;MPI_Bcast"});
        return false;
      }
      if (id == "publishes") send({.kind = RecordKind::data, .text = "[1]"});
      spoiled = spoiled || id == "spoils-finalize";
      send({.kind = RecordKind::end, .outcome = {.ranks = RankSet::all(size), .checks = 1}});
    }
    ++step;
    send({.kind = RecordKind::start});
    if (!spoiled) send({.kind = RecordKind::bye});
    return !spoiled;
  }

  int size = 2;
  std::string cannot_start;  // a variant's label
  Lines started;
};

class Supervising : public testing::Test, public Observer {
 protected:
  void cannot_run(const Unrunnable& /*entry*/) override {}
  void job_starting(const harness::Variant& /*variant*/) override {}
  void job_started(const harness::Record& /*hello*/) override {}
  void case_started(const Slot& /*slot*/) override {}
  void about_to_stop_processes() override {}
  bool wants_pause() const override { return pauses_after_trouble && results.contains("crashes"); }
  void published(const Slot& slot, const std::string& json) override { data[id(slot)] = json; }
  void job_failed(const std::string& message) override { job_failures.push_back(message); }
  void abandoned(const Slot& slot, const std::string& reason) override {
    settle(slot, "not-run: " + reason);
  }
  void finished(const Slot& slot, const CaseRun& run,
                const std::vector<harness::Host>& /*hosts*/) override {
    settle(slot, run.trouble ? fmt::format("{}: {}", name(run.trouble->status), run.trouble->text())
                             : "done on " + run.variant);
  }

  // A batch of new cases with these ids.
  Batch batch(const Lines& ids, Batch traits = {}) {
    for (const std::string& one : ids) {
      traits.slots.push_back({static_cast<int>(cases.size())});
      cases.push_back({.id = one});
    }
    return traits;
  }

  void run(const std::vector<Batch>& batches) {
    supervisor.run(batches, {{.placement = {2}}, {.label = "other", .placement = {2}}}, script);
  }

  Script script;
  std::map<std::string, std::string> results;
  std::map<std::string, std::string> data;
  Lines job_failures;
  bool pauses_after_trouble = false;
  harness::Cases cases;
  harness::Settings settings;
  known::Issues issues;
  Work work{cases, settings, issues};

 private:
  const std::string& id(const Slot& slot) const { return cases.at(slot.index).id; }
  void settle(const Slot& slot, const std::string& result) {
    EXPECT_TRUE(results.emplace(id(slot), result).second) << "a second result for " << id(slot);
  }

  Options options;
  Supervisor supervisor{work, options, *this};
};

TEST_F(Supervising, ALibrarysLineSurvivesTheTornRecordBeforeIt) {
  run({batch({"torn"})});
  EXPECT_TRUE(results.at("torn").ends_with("the last output was:\n  \"the last words\n  and more"))
      << results.at("torn");
}

TEST_F(Supervising, ACrashCostsOneResultAndTheRestGetsANewJob) {
  run({batch({"a", "crashes", "publishes"})});
  EXPECT_EQ(script.started, (Lines{"default: a crashes publishes", "default: publishes"}));
  EXPECT_EQ(results["a"], "done on default");
  EXPECT_EQ(results["crashes"],
            "crash: rank 0 on n0 died of SIGSEGV in or after MPI_Bcast\nit ended");
  EXPECT_EQ(results["publishes"], "done on default");
  EXPECT_EQ(data, (decltype(data){{"publishes", "[1]"}}));
}

TEST_F(Supervising, ACrashInTheUsersOwnJobEndsTheRun) {
  run({batch({"crashes", "b"}, {.home = true})});
  run({batch({"fresh"})});
  EXPECT_EQ(script.started.size(), 1U);
  EXPECT_TRUE(results["b"].starts_with("not-run: the job ended before this case"));
  EXPECT_NE(results["b"].find("commtest -n 2,"), std::string::npos);
  EXPECT_EQ(results["fresh"], results["b"]);
}

TEST_F(Supervising, AVariantThatCannotStartIsTriedOnceAndSparesTheOthers) {
  script.cannot_start = "other";
  run({batch({"a", "b"}, {.variant = 1, .quiet = true}), batch({"c"}, {.variant = 1}),
       batch({"d"})});
  EXPECT_EQ(script.started, (Lines{"other: a b", "default: d"}));
  EXPECT_EQ(results["a"], "error: the job ended before MPI_Init had returned: it ended");
  EXPECT_TRUE(results["b"].starts_with("not-run: no job could be started"));
  EXPECT_EQ(results["c"], results["b"]);
  EXPECT_EQ(results["d"], "done on default");
}

TEST_F(Supervising, APauseStartsNoFurtherJob) {
  pauses_after_trouble = true;
  run({batch({"crashes", "b"}, {.quiet = true}), batch({"c"}, {.variant = 1})});
  EXPECT_EQ(script.started.size(), 1U);
  EXPECT_EQ(results["b"], std::string("not-run: ") + kPaused);
  EXPECT_EQ(results["c"], results["b"]);
}

TEST_F(Supervising, AnIsolatedCaseAnswersForFinalize) {
  run({batch({"spoils-finalize"}, {.isolated = true})});
  EXPECT_EQ(results["spoils-finalize"], "crash: the job ended in MPI_Finalize: it ended");
  EXPECT_TRUE(job_failures.empty());
}

TEST_F(Supervising, NoCaseOfASharedJobAnswersForFinalize) {
  run({batch({"spoils-finalize"})});
  EXPECT_EQ(results["spoils-finalize"], "done on default");
  EXPECT_EQ(job_failures, Lines{"the job ended in MPI_Finalize: it ended"});
}

TEST_F(Supervising, AJobOfAnotherSizePassesNothing) {
  script.size = 1;
  run({batch({"a", "b"})});
  EXPECT_TRUE(results["a"].starts_with("error: 2 ranks were started, but MPI_COMM_WORLD has 1"));
  EXPECT_TRUE(results["b"].starts_with("not-run"));
}

TEST_F(Supervising, JobsShareCoresOnlyWhereThereIsRoom) {
  const auto starts = [&](Batch next, Load load) {
    TrialTracker tracker(work, *this);
    JobQueue queue(tracker);
    queue.add({std::move(next)});
    return queue.take(load).has_value();
  };
  const Load one_small_job{.jobs = 1, .working = 1, .ranks_per_host = 4, .cores = 2};
  EXPECT_TRUE(starts({}, one_small_job));
  EXPECT_FALSE(starts({.quiet = true}, one_small_job));
  EXPECT_FALSE(starts({.quiet = true}, {.jobs = 1, .working = 0, .ranks_per_host = 4, .cores = 2}));
  EXPECT_FALSE(
      starts({}, {.jobs = 1, .working = 1, .quiet = true, .ranks_per_host = 4, .cores = 2}));
  EXPECT_FALSE(starts({}, {.jobs = 1, .working = 1, .ranks_per_host = 32, .cores = 2}));
  EXPECT_FALSE(starts({}, {.jobs = 1, .working = 1, .ranks_per_host = 0, .cores = 2}));
  EXPECT_TRUE(starts({.quiet = true}, {.ranks_per_host = 32, .cores = 2}));
}

}  // namespace
}  // namespace commtest::launch
