#include "suites/module.hpp"

#include "core/mpi/library.hpp"
#include "core/worker/worker.hpp"
#include "suites/accept/suite.hpp"
#include "suites/attr/suite.hpp"
#include "suites/engine_ctx/suite.hpp"
#include "suites/op/suite.hpp"
#include "suites/topology/suite.hpp"
#include "suites/ulfm/suite.hpp"
#include "suites/win_info/suite.hpp"

namespace commtest::suites {
namespace {

harness::Cases all_cases(const harness::Settings& settings) {
  harness::Cases cases;
  for (const harness::Catalogue suite :
       {topology::cases, op::cases, attr::cases, win_info::cases, engine_ctx::cases, ulfm::cases,
        bench::cases, accept::cases}) {
    append(cases, suite(settings));
  }
  cases.push_back(topology::survey_case());
  return cases;
}

harness::Library identify_library() {
  harness::Library library = mpi::identify_library();
  for (const harness::Case& test : all_cases({})) {
    for (const std::string& symbol : test.needs.symbols) {
      if (!mpi::has_symbol(symbol)) library.lacks.insert(symbol);
    }
  }
  return library;
}

int run_worker(const harness::WorkerCommand& command) {
  if (command.role == harness::WorkerRole::spawned) return ulfm::run_replacement();
  return worker::run(command.role, command.spec, all_cases);
}

}  // namespace

extern "C" const Module commtest_module = {all_cases, bench::entries, bench::check,
                                           identify_library, run_worker};

}  // namespace commtest::suites
