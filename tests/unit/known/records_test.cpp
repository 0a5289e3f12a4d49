#include <gtest/gtest.h>

#include <set>

#include "core/known/known_issues.hpp"
#include "core/support/errors.hpp"

namespace commtest::known {
namespace {

Issue record_with(const std::string& libraries,
                  const std::string& outcome = R"({"kind": "unwritten"})") {
  return parse_issues(R"({"format": "commtest-known-issues", "version": 2, "issues": [{"id": "x",
      "reason": "r", "impact": "minor", "functions": "MPI_Scan", "libraries": )" +
                          libraries + R"(, "trials": [{"case": "op.*", "outcomes": [)" + outcome +
                          "]}]}]}",
                      "test")
      .at(0);
}

Issue applied(Issue issue, const char* library, const char* version) {
  issue.apply_to({library, version});
  return issue;
}

std::string refusal_of(const std::string& outcome) {
  try {
    record_with(R"({"M": {}})", outcome);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

TEST(Records, HoldForEveryReleaseBeforeTheFixOfItsSeries) {
  const Issue issue =
      record_with(R"({"Open MPI": {"seen": "4.1.4", "fixed": ["4.1.7", "5.0.9"]}})");
  for (const char* version : {"3.1.6", "4.0.7", "4.1.6", "5.0.0", "5.0.8rc1"})
    EXPECT_EQ(applied(issue, "Open MPI", version).standing, Standing::holds) << version;
  for (const char* version : {"4.1.7", "4.1.8", "5.0.9", "5.1", "6.0.0"})
    EXPECT_EQ(applied(issue, "Open MPI", version).standing, Standing::fixed) << version;
  EXPECT_EQ(applied(issue, "MPICH", "4.1.4").standing, Standing::foreign);
  EXPECT_EQ(applied(issue, "Open MPI", "4.1.4").defect.fixed, "4.1.7");
  EXPECT_EQ(applied(issue, "Open MPI", "5.0.3").defect.fixed, "5.0.9");
  EXPECT_FALSE(applied(issue, "Open MPI", "4.0.7").is_due);
}

TEST(Records, ARangeHoldsOnlyWithinItself) {
  const Issue issue = record_with(R"({"Open MPI": {"from": "4.1", "to": "5.0.11"}})");
  for (const char* version : {"4.1.0", "5.0.2", "5.0.11rc1"})
    EXPECT_EQ(applied(issue, "Open MPI", version).standing, Standing::holds) << version;
  for (const char* version : {"4.0.7", "5.0.12", "5.1", ""})
    EXPECT_NE(applied(issue, "Open MPI", version).standing, Standing::holds) << version;
}

TEST(Records, OfferASettingWhereItWasMeasuredAndBetween) {
  Issue issue = record_with(R"({"M": {}, "N": {}})");
  issue.workarounds = {
      {"M", {{"A", "1"}}, "", {{"5.0.3", false}, {"5.0.8", true}, {"5.0.11", true}}}};
  for (const char* version : {"5.0.8", "5.0.9", "5.0.11"})
    EXPECT_EQ(applied(issue, "M", version).defect.workaround.size(), 1) << version;
  for (const char* version : {"4.1", "5.0.3", "5.0.5", "5.0.12"})
    EXPECT_TRUE(applied(issue, "M", version).defect.workaround.empty()) << version;
  EXPECT_TRUE(applied(issue, "N", "5.0.8").defect.workaround.empty());
}

TEST(Records, CountWhatTheFixedReleaseAdds) {
  Issues issues = {record_with(R"({"M": {"seen": "1", "fixed": "3"}})"),
                   record_with(R"({"M": {"seen": ["1", "3"]}})"),
                   record_with(R"({"M": {"seen": "3"}})"),
                   record_with(R"({"M": {"seen": "2"}, "N": {"seen": "3"}})")};
  apply_all(issues, {"M", "1"});
  EXPECT_EQ(issues[0].defect.fixed_adds, 1);
  EXPECT_EQ(due_defects(issues).size(), 2);
}

TEST(Records, EverySightingOfAProblemMustFit) {
  const Issue issue = record_with(R"({"M": {}})", R"({"kind": "unwritten", "start": {"from": 2}})");
  harness::Problem problem = {.kind = "unwritten", .arguments = {{"start", "3"}}};
  EXPECT_TRUE(issue.expected.covers("op.a", problem));
  EXPECT_FALSE(issue.expected.covers("coll.a", problem));
  problem.others["start"] = {"1"};
  EXPECT_FALSE(issue.expected.covers("op.a", problem));
}

TEST(Records, AMisspeltWordIsNamed) {
  EXPECT_NE(refusal_of(R"({"kind": "crash", "step": "cleanup"})").find("did you mean \"clean-up\""),
            std::string::npos);
  EXPECT_NE(refusal_of(R"({"kind": "crash", "singal": "SIGBUS"})").find("/outcomes/0/singal"),
            std::string::npos);
}

TEST(Records, RepetitionsThatMultiplyAreRefused) {
  const auto with_regex = [](const std::string& source) {
    return refusal_of(R"({"kind": "crash", "text": {"regex": ")" + source + "\"}}");
  };
  for (const char* source :
       {"((a{200}){200}){200}", "a{1,9999}", "((((((((((((a+)+)+)+)+)+)+)+)+)+)+)+)+",
        "([]{]{99}){,99}", "a{99}{99}"})
    EXPECT_NE(with_regex(source).find("repetitions written out"), std::string::npos) << source;
  for (const char* source : {"[0-9]{3,}", "(MPI_[A-Z_]+ )+", "[{]9999}", "(a{9}){9}"})
    EXPECT_EQ(with_regex(source), "") << source;
}

Standing standing_under(const Issue& issue, const char* algorithm) {
  harness::Problem problem;
  problem.kind = "unwritten";
  problem.algorithm = algorithm;
  for (const Standing standing : {Standing::holds, Standing::foreign}) {
    if (issue_for({issue}, "op.sum", problem, {.ranks = 2, .hosts = 1}, standing) != nullptr)
      return standing;
  }
  return Standing::fixed;
}

TEST(Records, HoldForALibrarysOwnComponentOnlyWhereItIsForced) {
  const Issue issue = record_with(R"({"M": {"algorithm": "io/romio*"}, "N": {}})");
  EXPECT_EQ(standing_under(applied(issue, "M", "1"), "io/romio341"), Standing::holds);
  EXPECT_EQ(standing_under(applied(issue, "M", "1"), ""), Standing::foreign);
  EXPECT_EQ(standing_under(applied(issue, "N", "1"), ""), Standing::holds);
}

TEST(Records, OfTwoHostsHoldOnOneUnderANetworkPath) {
  Issue issue = applied(record_with(R"({"M": {}})"), "M", "1");
  issue.expected.min_hosts = 2;
  EXPECT_EQ(standing_under(issue, "net/ofi"), Standing::holds);
  EXPECT_NE(standing_under(issue, "osc/ucx"), Standing::holds);
  EXPECT_TRUE(issue.may_show_in({{"net/ofi"}, 2, true}));
  issue.expected.min_ranks_per_host = 2;
  EXPECT_NE(standing_under(issue, "net/ofi"), Standing::holds);
}

// The rules that keep a record from excusing more than its defect.
TEST(BuiltInRecords, MatchNoTextAndPinEachOutcome) {
  std::set<std::string> ids;
  for (const Issue& issue : built_in_issues()) {
    SCOPED_TRACE(issue.defect.id);
    EXPECT_TRUE(ids.insert(issue.defect.id).second);
    for (const Releases& releases : issue.releases)
      EXPECT_TRUE(!releases.seen.empty() && !releases.from && !releases.to);
    for (const harness::TrialPattern& pattern : issue.expected.trials) {
      for (const auto& argument : pattern.arguments) EXPECT_FALSE(argument.second.regex);
      for (const harness::Matches& outcome : pattern.outcomes) {
        const auto has = [&](std::initializer_list<const char*> keys) {
          return std::ranges::any_of(keys, [&](const char* key) { return outcome.contains(key); });
        };
        const harness::Match& kind = outcome.at("kind");
        EXPECT_FALSE(has({"text", "subject", "symptom"}));
        for (const auto& field : outcome) EXPECT_FALSE(field.second.regex);
        EXPECT_TRUE(!kind("crash") || has({"signal"}));
        EXPECT_TRUE(!kind("hang") || has({"step", "call"}));
        EXPECT_TRUE(!kind("wrong-error") || has({"observed"}));
        EXPECT_TRUE(!kind("wrong-value") || has({"rule", "observed", "output"}));
      }
    }
  }
}

TEST(Records, HoldForBothAbisUnlessTheyNameOne) {
  const auto holds = [](const char* libraries, const char* abi) {
    Issue issue = record_with(libraries);
    issue.apply_to({.name = "MPICH", .version = "5.0.2", .abi = abi});
    return issue.standing == Standing::holds;
  };
  EXPECT_TRUE(holds(R"({"MPICH": {}})", "standard") && holds(R"({"MPICH": {}})", "mpich"));
  EXPECT_TRUE(holds(R"({"MPICH": {"abi": "standard"}})", "standard"));
  EXPECT_FALSE(holds(R"({"MPICH": {"abi": "standard"}})", "mpich"));
  EXPECT_TRUE(holds(R"({"MPICH": {"abi": "native"}})", "mpich"));
  EXPECT_FALSE(holds(R"({"MPICH": {"abi": "native"}})", "standard"));
}

TEST(Records, OfMpichHoldForCraysByItsBaseAndAdviseNoRelease) {
  const auto on_base = [](const char* base) {
    Issue issue = record_with(R"({"MPICH": {"seen": "3.4", "fixed": "4.1.2"}})");
    issue.apply_to({.name = "Cray MPICH", .version = "8.1.28.2", .mpich_base = base});
    return issue;
  };
  EXPECT_EQ(on_base("3.4a2").standing, Standing::holds);
  EXPECT_FALSE(on_base("3.4a2").is_due);
  EXPECT_EQ(on_base("3.4a2").defect.fixed, "");
  EXPECT_EQ(on_base("4.1.2").standing, Standing::fixed);
}

TEST(Records, FitAWarningOnlyIfTheySaySo) {
  const auto covers = [](const char* outcome) {
    return record_with(R"({"M": {}})", outcome)
        .expected.covers("op.x", {.status = harness::Status::warn, .kind = "unwritten"});
  };
  EXPECT_FALSE(covers(R"({"kind": "unwritten"})"));
  EXPECT_TRUE(covers(R"({"kind": "unwritten", "status": "warn"})"));
}

}  // namespace
}  // namespace commtest::known
