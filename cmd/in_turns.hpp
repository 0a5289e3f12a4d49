#pragma once

#include <optional>

#include "cmd/bench_choice.hpp"
#include "cmd/session.hpp"
#include "core/ab/paired_run.hpp"

namespace commtest::cmd {

// ab::run_pairs(), through the session's driver.
ab::PairedResult time_in_turns(Session& session, const ab::Both<harness::Variant>& sides,
                               const BenchChoice& choice, int pairs,
                               std::optional<double> threshold = {},
                               const std::map<std::string, double>& accepted_ratios = {});

// For a command that starts all its jobs. Throws UsageError if it is part of one.
std::unique_ptr<Session> open_apart(const SessionOptions& options, launch::InPlace& in_place);

// Times the two sessions' variants in so many pairs, or else in as many as the threshold needs. The
// report of `latest` gets the cases, the timings and what went wrong.
std::vector<tracking::Pairs> time_sides(Session& base, Session& latest, const BenchChoice& choice,
                                        std::optional<int> pairs, double threshold,
                                        const CLI::App& root,
                                        const std::map<std::string, double>& accepted_ratios = {});

}  // namespace commtest::cmd
