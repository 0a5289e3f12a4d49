#include "cmd/night_runner.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <boost/crc.hpp>

#include <algorithm>
#include <limits>

#include "cmd/in_turns.hpp"
#include "cmd/modules.hpp"
#include "cmd/selection.hpp"
#include "core/ab/findings.hpp"
#include "core/harness/suite_options.hpp"
#include "core/launch/driver.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/files.hpp"

namespace commtest::cmd {
namespace {

constexpr int kUsualLaunches = 10;

}  // namespace

NightRunner::NightRunner(const Tracked& tracked, const Outputs& outputs, const CLI::App& root,
                         launch::InPlace& in_place)
    : tracked_(tracked), root_(root), in_place_(in_place), for_suites_(tracked.session) {
  for_suites_.outputs = outputs;
  for_suites_.outputs.write_no_files();
  for_suites_.launch.verbose = outputs.detail() == report::Detail::everything;
  for_timing_ = for_suites_;
  for_timing_.launch.default_ranks = 2;
  for_timing_.only_benchmarks = true;
  for (const ab::Side side : {ab::kBase, ab::kNew}) {
    for_turns_[side] = for_timing_;
    for_turns_[side].launch.label = ab::kSideNames[side];
  }
  for_turns_[ab::kBase].launch.mpi = tracked.base_mpi;
}

int NightRunner::check() {
  const std::unique_ptr<Session> timing = open_for_timing(for_timing_);
  benchmarks_of(*timing);
  if (!asks_for_no_suite(tracked_.suites))
    Selection{tracked_.suites}.cases_to_run(open_apart(for_suites_, in_place_)->settings());
  if (!tracked_.base_mpi.empty()) {
    sides_ = ab::describe_sides(
        {open_for_timing(for_turns_[ab::kBase])->driver().variant(), timing->driver().variant()},
        tracking::kUsualPairedThreshold);
  }
  // A library that is built every night keeps its path and its version.
  const std::string file =
      read_file(timing->driver().library().path, "MPI library", std::numeric_limits<int>::max());
  boost::crc_32_type crc;
  crc.process_bytes(file.data(), file.size());
  library_checksum_ = fmt::format("{:08x}", crc.checksum());
  return timing->driver().ranks().value_or(0);
}

void NightRunner::use_seed(std::uint64_t seed) {
  for (SessionOptions* options :
       {&for_suites_, &for_timing_, &for_turns_[ab::kBase], &for_turns_[ab::kNew]})
    options->seed = seed;
}

std::unique_ptr<Session> NightRunner::open_for_timing(const SessionOptions& options) const {
  const suites::bench::Options timing = tracked_.bench.suite_options();
  std::unique_ptr<Session> session = open_apart(options, in_place_);
  set_options(session->settings(), timing);
  return session;
}

BenchChoice NightRunner::benchmarks_of(Session& session) const {
  return choose_benchmarks(catalogue().benchmarks(session.settings()),
                           tracked_.bench.filters_or_usual());
}

report::Report NightRunner::concluded(Session& session) const {
  session.report().run.environment["library_checksum"] = library_checksum_;
  return std::move(session.conclude());
}

report::Report NightRunner::run_suites(const report::Report& accepted, int rounds) {
  if (asks_for_no_suite(tracked_.suites)) return {};
  const std::unique_ptr<Session> session = open_apart(for_suites_, in_place_);
  const Selection selection{tracked_.suites};
  session->hold_against(accepted);
  session->run(
      selection.cases_to_run(session->settings()), [&](const harness::Case&) { return &root_; },
      rounds);
  selection.flag_unproven(session->report(), {});
  return concluded(*session);
}

report::Report NightRunner::time(const report::Report& accepted) {
  const std::unique_ptr<Session> session = open_for_timing(for_timing_);
  const BenchChoice choice = benchmarks_of(*session);
  const auto bench = [&](const harness::Case&) { return root_.get_subcommand("bench"); };
  session->hold_against(accepted);
  add_benchmarks(choice.benchmarks,
                 session->run(choice.cases, bench, tracked_.launches.value_or(kUsualLaunches)),
                 session->report());
  add_timing_caveats(session->report());
  return concluded(*session);
}

std::vector<tracking::Pairs> NightRunner::time_in_turns(
    const nightly::Names& benchmarks, const std::map<std::string, double>& accepted_ratios,
    std::vector<report::Finding>& findings) {
  const std::unique_ptr<Session> base = open_for_timing(for_turns_[ab::kBase]);
  const std::unique_ptr<Session> latest = open_for_timing(for_turns_[ab::kNew]);
  const suites::bench::Entries entries = catalogue().benchmarks(latest->settings());
  nightly::Names wanted = those_that_take_turns(entries, {}).benchmarks;
  std::erase_if(wanted, [&](const auto& name) { return !nightly::has_name(benchmarks, name); });
  if (wanted.empty()) {
    findings.push_back(report::inconclusive({}, "No benchmark can be timed beside --base-mpi."));
    return {};
  }
  std::vector<tracking::Pairs> timed =
      time_sides(*base, *latest, those_that_take_turns(entries, wanted), tracked_.launches,
                 tracking::kUsualPairedThreshold, root_, accepted_ratios);
  std::ranges::move(latest->conclude().findings, std::back_inserter(findings));
  return timed;
}

bool NightRunner::is_interrupted() const { return launch::stop_signal() != 0; }

}  // namespace commtest::cmd
