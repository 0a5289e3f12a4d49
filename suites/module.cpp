#include "suites/module.hpp"

#include "core/mpi/control_variables.hpp"
#include "core/mpi/library.hpp"
#include "core/support/text.hpp"
#include "core/worker/spawned.hpp"
#include "core/worker/worker.hpp"
#include "suites/accept/suite.hpp"
#include "suites/attr/suite.hpp"
#include "suites/coll/suite.hpp"
#include "suites/comm/suite.hpp"
#include "suites/datatype/suite.hpp"
#include "suites/engine_ctx/suite.hpp"
#include "suites/env/suite.hpp"
#include "suites/io/suite.hpp"
#include "suites/op/suite.hpp"
#include "suites/p2p/suite.hpp"
#include "suites/rma/suite.hpp"
#include "suites/session/suite.hpp"
#include "suites/spawn/suite.hpp"
#include "suites/threads/suite.hpp"
#include "suites/topology/suite.hpp"
#include "suites/ulfm/suite.hpp"
#include "suites/win_info/suite.hpp"

namespace commtest::suites {
namespace {

harness::Traffic traffic_of(const std::string& id) {
  if (matches_any(id, {"io.*"})) return harness::Traffic::files;
  if (matches_any(id, {"spawn.*"})) return harness::Traffic::processes;
  if (matches_any(id, {"rma.*", "op.rma.*", "op.*.rma", "win-info.rma.*", "threads.windows*"}))
    return harness::Traffic::windows;
  if (matches_any(id,
                  {"p2p.*", "coll.*", "datatype.*", "threads.messages*", "threads.partitions*"}))
    return harness::Traffic::messages;
  return harness::Traffic::none;
}

harness::Cases all_cases(const harness::Settings& settings) {
  harness::Cases cases;
  // These are about where the ranks are, as is engine-ctx once a rank table gives it devices.
  const auto needs_users_job = [&](harness::Catalogue suite) {
    return suite == topology::cases || suite == bench::cases || suite == accept::cases ||
           (suite == engine_ctx::cases && settings.table);
  };
  for (const harness::Catalogue suite :
       {topology::cases, p2p::cases, datatype::cases, comm::cases, coll::cases, op::cases,
        attr::cases, win_info::cases, rma::cases, io::cases, threads::cases, session::cases,
        spawn::cases, env::cases, engine_ctx::cases, ulfm::cases, bench::cases, accept::cases}) {
    for (harness::Case& test : suite(settings)) {
      test.needs.users_job = needs_users_job(suite);
      test.swept.traffic = traffic_of(test.id);
      cases.push_back(std::move(test));
    }
  }
  cases.emplace_back(topology::survey_case()).needs.users_job = true;
  return cases;
}

harness::Program program_for(const harness::Problem& problem, int ranks) {
  const kit::StoredTrial stored(problem, ranks);
  const std::string& sweep = stored.text(kit::kSweep);
  if (sweep == "collective") return coll::program_for(stored);
  if (sweep == "message") return p2p::program_for(stored);
  if (sweep == "datatype") return datatype::program_for(stored);
  if (sweep == "reduction") return op::program_for(stored);
  if (sweep == "file") return io::program_for(stored);
  if (sweep == "accumulate") return op::accumulate_program_for(stored);
  if (sweep == "one-sided") return rma::program_for(stored);
  throw std::invalid_argument("it is of a sweep that this release does not have");
}

harness::Library identify_library() {
  harness::Library library = mpi::identify_library();
  for (const harness::Case& test : all_cases({.large = true})) {
    for (const std::string& symbol : test.needs.symbols) {
      if (!mpi::has_symbol(symbol)) library.lacks.insert(symbol);
    }
  }
  return library;
}

int run_worker(const harness::WorkerCommand& command) {
  if (command.role == harness::WorkerRole::replacement) return ulfm::run_replacement();
  if (command.role == harness::WorkerRole::spawned)
    return worker::run_spawned([&] { spawn::serve_parents(command.arguments); });
  return worker::run(command.role, command.spec, all_cases);
}

}  // namespace

extern "C" const Module commtest_module = {all_cases,   bench::entries,   bench::check,
                                           program_for, identify_library, mpi::choosing_variables,
                                           run_worker};

}  // namespace commtest::suites
