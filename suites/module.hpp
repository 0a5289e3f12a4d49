#pragma once

#include "core/harness/case.hpp"
#include "core/harness/library.hpp"
#include "core/harness/problem.hpp"
#include "core/harness/program.hpp"
#include "core/harness/worker_command.hpp"
#include "suites/bench/options.hpp"
#include "suites/bench/suite.hpp"

namespace commtest::suites {

// All that a worker module exports. There is one module for each ABI family, which holds the suites
// and calls MPI directly. Its references to MPI are weak, so it loads without any library, and
// with one that lacks a newer call or datatype.
struct Module {
  // These make no MPI call, and give the same in every module: the driver uses them.
  harness::Catalogue cases;  // all that a worker may be asked to run
  bench::Entries (*benchmarks)(const harness::Settings&);
  void (*check_bench_options)(const bench::Options&, bool needs_reductions);
  // For a problem that has a trial, in a job of so many ranks. Throws std::invalid_argument.
  harness::Program (*program_for)(const harness::Problem&, int ranks);

  // These are for a process that had the library open before it loaded the module.
  harness::Library (*identify_library)();
  std::vector<harness::ControlVariable> (*choosing_variables)();
  int (*run_worker)(const harness::WorkerCommand&);
};

constexpr const char* kModuleSymbol = "commtest_module";

}  // namespace commtest::suites
