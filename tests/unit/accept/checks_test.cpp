#include <gtest/gtest.h>

#include "core/accept/check_survey.hpp"
#include "tests/unit/accept/simulation.hpp"

namespace commtest::accept {
namespace {

using Found = std::multiset<std::string>;

const SiteCheck kTriad{.name = "triad", .figure = "Triad: *([0-9.,]+)"};

CheckResult result_of(std::initializer_list<std::string_view> pieces,
                      const SiteCheck& check = kTriad) {
  CheckOutput output(check);
  for (const std::string_view piece : pieces) output.add(piece);
  return output.close("");
}

// `figure` gets the host, and the number of the run from 0. A negative one stands for a failure.
Found found_by(const SiteCheck& check, int hosts, const std::function<double(int, int)>& figure) {
  int run = -1;
  const auto run_on = [&](const std::vector<int>& chosen) {
    ++run;
    std::vector<CheckResult> results;
    for (const int host : chosen) {
      const double value = figure(host, run);
      results.push_back(value < 0 ? CheckResult{"exited with status 1"}
                                  : CheckResult{.figure = value});
    }
    return results;
  };
  return complaints(
      {.findings = check_findings({.checks = {check}}, {conduct_check(check, hosts, run_on)},
                                  Simulation(hosts).hosts)});
}

TEST(CheckOutput, GivesTheWorstFigureOfAnyLength) {
  const std::string noise(1 << 20, 'x');
  EXPECT_EQ(result_of({"Triad: 9\r\nTri", "ad:  7.5\n", noise, "\nTriad: 8"}).figure, 7.5);
  SiteCheck time = kTriad;
  time.is_higher_better = false;
  EXPECT_EQ(result_of({"Triad: 9\nTriad: 7\n"}, time).figure, 9);
}

TEST(CheckOutput, WithoutAFigureFailsAndStaysShortText) {
  const CheckResult result = result_of({std::string(1 << 20, 'x'), "\x1b[2J\xff"});
  EXPECT_NE(result.failure.find("printed no line"), std::string::npos);
  EXPECT_LT(result.output.size(), 1100U);
  EXPECT_EQ(result.output.find_first_of("\x1b\xff"), std::string::npos);
  EXPECT_NE(result_of({"Triad: 1,234.5"}).failure.find("no number"), std::string::npos);
}

TEST(Checks, NameTheHostThatLagsOrFails) {
  EXPECT_EQ(found_by(kTriad, 4, [](int host, int) { return 100 + host; }), Found());
  for (const int hosts : {2, 4}) {
    EXPECT_EQ(found_by(kTriad, hosts, [](int host, int) { return host == 1 ? 50 : 100; }),
              Found{"slow-host n1"});
    EXPECT_EQ(found_by(kTriad, hosts, [](int host, int) { return host == 1 ? -1 : 100; }),
              Found{"failed-host n1"});
  }
  SiteCheck errors = kTriad;
  errors.is_higher_better = false;
  EXPECT_EQ(found_by(errors, 4, [](int host, int) { return host == 3 ? 5 : 0; }),
            Found{"slow-host n3"});
}

TEST(Checks, HoldARetryToTheHostBesideIt) {
  EXPECT_EQ(found_by(kTriad, 4, [](int host, int run) { return host == 1 && run == 0 ? 50 : 100; }),
            Found());
  EXPECT_EQ(
      found_by(kTriad, 4, [](int host, int run) { return (host == 1 ? 50 : 100) * (1 + run); }),
      Found{"slow-host n1"});
}

TEST(Checks, ThatFailEverywhereBlameNoHost) {
  EXPECT_EQ(found_by(kTriad, 4, [](int, int) { return -1; }), Found{"failed-check"});
  SiteCheck limited = kTriad;
  limited.limit = 200;
  EXPECT_EQ(found_by(limited, 4, [](int, int) { return 100; }), Found{"failed-check"});
  EXPECT_EQ(found_by(limited, 4, [](int host, int) { return 199 + host; }), Found{"slow-host n0"});
}

}  // namespace
}  // namespace commtest::accept
