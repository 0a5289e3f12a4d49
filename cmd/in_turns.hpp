#pragma once

#include <optional>

#include "cmd/bench_choice.hpp"
#include "cmd/session.hpp"
#include "core/ab/paired_run.hpp"

namespace commtest::cmd {

// ab::run_pairs(), through the session's driver.
ab::PairedResult time_in_turns(Session& session, const ab::Both<harness::Variant>& sides,
                               const BenchChoice& choice, int pairs,
                               std::optional<double> threshold = {});

}  // namespace commtest::cmd
