#pragma once

#include <memory>

#include "cmd/tracked.hpp"
#include "core/ab/paired_run.hpp"
#include "core/nightly/procedure.hpp"

namespace commtest::cmd {

// Each part of a night is a session of its own, which writes no file.
class NightRunner : public nightly::Runner {
 public:
  NightRunner(const Tracked& tracked, const Outputs& outputs, const CLI::App& root,
              launch::InPlace& in_place);

  // Finds the libraries and the cases, and starts no job. Returns the ranks of the benchmarks, or
  // 0 if only the launcher knows. Throws UsageError.
  int check();

  void use_seed(std::uint64_t seed) override;
  report::Report run_suites(const report::Report& accepted, int rounds) override;
  report::Report time(const report::Report& accepted) override;
  std::vector<tracking::Pairs> time_in_turns(const nightly::Names& benchmarks,
                                             const std::map<std::string, double>& accepted_ratios,
                                             std::vector<report::Finding>& findings) override;
  Json sides() const override { return sides_; }
  bool is_interrupted() const override;

 private:
  std::unique_ptr<Session> open_for_timing(const SessionOptions& options) const;
  BenchChoice benchmarks_of(Session& session) const;
  report::Report concluded(Session& session) const;

  const Tracked& tracked_;
  const CLI::App& root_;
  launch::InPlace& in_place_;
  SessionOptions for_suites_;
  SessionOptions for_timing_;
  ab::Both<SessionOptions> for_turns_;
  Json sides_;
  std::string library_checksum_;
};

}  // namespace commtest::cmd
