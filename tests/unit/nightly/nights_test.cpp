#include <fstream>

#include "core/support/errors.hpp"
#include "tests/unit/nightly/simulation.hpp"

namespace commtest::nightly {
namespace {

using Codes = std::vector<int>;
using Nights = Simulation;

TEST_F(Nights, TheFirstComparesNothingAndTakesEveryStage) {
  EXPECT_EQ(night(), 0);
  EXPECT_EQ(stages, 3);
  EXPECT_EQ(last.benchmarks.at(0).launches.size(), 30);
  EXPECT_NE(said("first-night").find("not been kept"), std::string::npos);
  EXPECT_EQ(night(), 0);
  EXPECT_EQ(stages, 1);
  EXPECT_EQ(said("first-night"), "");
  EXPECT_EQ(seeds.at(0), seeds.at(1));
}

TEST_F(Nights, ARegressionStaysRedUntilItGoes) {
  night();
  library = 1.2;
  kernel = "6.2";
  EXPECT_EQ(nights(25), Codes(25, 1));
  EXPECT_EQ(stages, 2);
  EXPECT_EQ(cause(), "library");
  EXPECT_NE(said("environment").find("kernel: 6.1 -> 6.2"), std::string::npos);
  library = 1;
  EXPECT_EQ(night(), 0);
}

TEST_F(Nights, TheLibraryIsNotBlamedOnAMachineThatIsSlowerToo) {
  night();
  machine = 1.4;
  network = 2;
  EXPECT_EQ(night(), 1);
  EXPECT_EQ(cause(), "unknown");
}

TEST_F(Nights, AStateThatGoodNightsHaveOftenSeenIsNotRedThoughTheControlMissesIt) {
  launches_in_hidden_state = 2;
  EXPECT_EQ(nights(6), Codes(6, 0));
  launches_in_hidden_state = 10;
  EXPECT_EQ(night(), 3);
  EXPECT_NE(said("inconclusive").find("often been as slow"), std::string::npos);
  library = 1.2;
  EXPECT_EQ(night(), 1);
}

TEST_F(Nights, ASlowdownThatDoesNotRepeatIsNoneAndIsNotKept) {
  night();
  bursts = {2};
  EXPECT_EQ(night(), 0);
  EXPECT_NE(said("measured-again"), "");
  EXPECT_LT(last.benchmarks.at(0).high_ns, 1200);
}

TEST_F(Nights, AnUndecidedNightTakesEveryStageAndIsNoBaseline) {
  night();
  machine = 1.6;
  EXPECT_EQ(night(), 3);
  EXPECT_EQ(stages, 3);
  machine = 1;
  night();
  EXPECT_EQ(last.extra.at("night").at("good_nights"), 1);
}

TEST_F(Nights, ADriftCannotTakeTheBaselineAlong) {
  for (const double step : {1.02, 1.002}) {
    flags = {{"--seed", {std::to_string(step)}}};
    for (library = 1; night() == 0 && library < 2;) library *= step;
    EXPECT_EQ(verdict(last), report::Verdict::bad);
    EXPECT_LT(library, 1.2);
  }
  EXPECT_NE(said("regression").find("little by little"), std::string::npos);
}

TEST_F(Nights, AGainThatLastsBecomesTheBaseline) {
  night();
  library = 0.5;
  EXPECT_EQ(nights(21), Codes(21, 0));
  library = 0.7;
  EXPECT_EQ(night(), 1);
}

TEST_F(Nights, AnAcceptedSlowdownIsTheNewBaseline) {
  nights(5);
  library = 1.5;
  EXPECT_EQ(night(true), 0);
  EXPECT_NE(said("accepted").find("allreduce"), std::string::npos);
  EXPECT_EQ(nights(5), Codes(5, 0));
  library = 1.9;
  EXPECT_EQ(night(), 1);
}

TEST_F(Nights, AcceptingAFailureKeepsTheBaselineOfTheTimes) {
  nights(3);
  library = 1.07;
  wrong_answer = "7";
  EXPECT_EQ(night(true), 0);
  library = 1.14;
  EXPECT_EQ(night(), 1);
}

TEST_F(Nights, AFailureIsRedUntilAcceptedAndNewAgainLongAfterItsEnd) {
  wrong_answer = "7";
  EXPECT_EQ(nights(2), Codes(2, 1));
  EXPECT_NE(said("first-night").find("no good one"), std::string::npos);
  EXPECT_EQ(night(true), 0);
  EXPECT_EQ(night(), 0);
  wrong_answer = "8";
  EXPECT_EQ(night(), 1);
  for (const int nights_without : {9, 10}) {
    wrong_answer = "";
    nights(nights_without);
    wrong_answer = "7";
    EXPECT_EQ(night(), nights_without == 9 ? 0 : 1);
  }
}

TEST_F(Nights, ACaseThatBecomesUnsupportedIsUndecidedUntilAccepted) {
  night();
  status = report::Status::unsupported;
  EXPECT_EQ(nights(2), Codes(2, 3));
  EXPECT_EQ(night(true), 0);
  EXPECT_EQ(night(), 0);
}

TEST_F(Nights, TheBaseLibraryTellsTheLibraryFromTheMachine) {
  has_base = true;
  hosts = {"a", "b"};
  night();
  network = 1.4;
  EXPECT_EQ(night(), 1);
  EXPECT_EQ(cause(), "machine");
  std::swap(network, library);
  EXPECT_EQ(night(), 1);
  EXPECT_EQ(cause(), "library");
  has_base = false;
  EXPECT_EQ(night(), 1);
  EXPECT_EQ(cause(), "unknown");
}

TEST_F(Nights, ASmallSlowdownBesideTheBaseIsTimedAgainAndCanBeAccepted) {
  has_base = true;
  night();
  EXPECT_EQ(paired_runs, 1);
  library = 1.05;
  EXPECT_EQ(night(), 1);
  EXPECT_EQ(paired_runs, 2);
  EXPECT_EQ(night(true), 0);
  EXPECT_EQ(night(), 0);
  for (const int nights_mended : {1, 2}) {
    library = 1;
    EXPECT_EQ(nights(nights_mended), Codes(nights_mended, 0));
    library = 1.05;
    EXPECT_EQ(night(), nights_mended == 1 ? 0 : 1);
  }
}

TEST_F(Nights, ALibraryThatIsFasterThanTheBaseIsHeldToItsLead) {
  has_base = true;
  library = 0.8;
  EXPECT_EQ(nights(2), Codes(2, 0));
  library *= 1.05;
  EXPECT_EQ(night(), 1);
  EXPECT_NE(said("regression").find("has slowed from 0."), std::string::npos);
}

TEST_F(Nights, ALagBehindTheBaseLeavesTheWholeThresholdAndCannotCreep) {
  has_base = true;
  library = 1.017;
  EXPECT_EQ(nights(3), Codes(3, 0));
  library = 1.017 * 1.03;
  EXPECT_EQ(nights(5), Codes(5, 0));
  library = 1.017 * 1.05;
  EXPECT_EQ(night(), 1);
}

// As MPI_Bcast of 8 bytes did between two releases, by the cores that a virtual machine was given.
TEST_F(Nights, ARatioThatFollowsTheMachinesStateIsNeitherALossNorAGain) {
  has_base = true;
  for (const double ratio : {0.989, 1.02, 1.02, 0.989, 0.989, 0.989, 1.021}) {
    library = ratio;
    EXPECT_EQ(night(), 0);
    EXPECT_EQ(last.extra.at("ab").at("benchmarks").at(0).at("verdict"), "unchanged");
  }
  library = 1.02 * 1.05;
  EXPECT_EQ(night(), 1);
}

TEST_F(Nights, AStateThatTheFirstNightsMissedIsNoLoss) {
  has_base = true;
  library = 0.989;
  EXPECT_EQ(nights(4), Codes(4, 0));
  library = 1.02;
  EXPECT_EQ(nights(2), Codes(2, 0));
}

TEST_F(Nights, AFirstNightIsRedOnlyWellBehindTheBase) {
  has_base = true;
  library = 1.05;
  EXPECT_EQ(night(), 1);
  library = 1.025;
  EXPECT_EQ(night(), 0);
}

TEST_F(Nights, AMachineSlowerThanEverIsUndecidedAndNamed) {
  nights(3);
  machine = 2;
  EXPECT_EQ(night(), 3);
  EXPECT_NE(said("inconclusive").find("machine itself"), std::string::npos);
}

TEST_F(Nights, ANightThatIsCutOffAcceptsNothingAndIsNoBaseline) {
  interrupted = true;
  wrong_answer = "7";
  EXPECT_EQ(night(true), 1);
  interrupted = false;
  EXPECT_EQ(night(), 1);
  EXPECT_NE(said("cut-off-night"), "");
  EXPECT_NE(said("first-night"), "");
}

TEST_F(Nights, SeriesAreNeverMixed) {
  night();
  library = 2;
  flags = {{"--sizes", {"8"}}};
  EXPECT_EQ(night(), 0);
  EXPECT_NE(said("new-series").find("series-2 (--sizes 8)"), std::string::npos);
  flags = {};
  EXPECT_EQ(night(), 1);
  EXPECT_NE(said("other-series"), "");
  ranks = 4;
  EXPECT_EQ(night(), 0);
  EXPECT_NE(said("new-series").find("4 ranks, not 2"), std::string::npos);
}

TEST_F(Nights, ADamagedNightIsNamedAndStays) {
  nights(3);
  const auto first = path / "series-1/0001-2027-01-02" / kCasesFile;
  const auto second = path / "series-1/0002-2027-01-02" / kNightFile;
  for (const auto& file : {first, second}) std::filesystem::resize_file(file, 100);
  EXPECT_EQ(night(), 0);
  for (const auto& file : {first, second}) {
    EXPECT_NE(said("damaged-night").find(file), std::string::npos);
    EXPECT_EQ(file_size(file), 100);
  }
  EXPECT_EQ(last.extra.at("night").at("name"), "0004-2027-01-02");
}

TEST_F(Nights, ALostRecordStartsASeriesBesideTheOld) {
  night();
  std::filesystem::remove(path / "track.json");
  EXPECT_EQ(night(), 0);
  EXPECT_EQ(last.extra.at("night").at("series"), 2);
}

TEST_F(Nights, AFolderWithAPageOfTheUsersIsRefused) {
  std::filesystem::create_directory(path);
  std::ofstream(path / "index.html") << "mine";
  EXPECT_THROW(night(), UsageError);
}

}  // namespace
}  // namespace commtest::nightly
