#include "suites/catalogue.hpp"

#include "suites/accept/suite.hpp"
#include "suites/attr/suite.hpp"
#include "suites/bench/suite.hpp"
#include "suites/engine_ctx/suite.hpp"
#include "suites/op/suite.hpp"
#include "suites/topology/suite.hpp"
#include "suites/ulfm/suite.hpp"
#include "suites/win_info/suite.hpp"

namespace commtest::suites {

const std::vector<std::string>& conformance_names() {
  static const std::vector<std::string> names = {"topology", "op",         "attr",
                                                 "win-info", "engine-ctx", "ulfm"};
  return names;
}

harness::Cases conformance_cases(const harness::Settings& settings) {
  harness::Cases cases;
  for (const harness::Catalogue suite :
       {topology::cases, op::cases, attr::cases, win_info::cases, engine_ctx::cases, ulfm::cases}) {
    append(cases, suite(settings));
  }
  return cases;
}

harness::Cases all_cases(const harness::Settings& settings) {
  harness::Cases cases = conformance_cases(settings);
  append(cases, bench::cases(settings));
  append(cases, accept::cases(settings));
  cases.push_back(topology::survey_case());
  return cases;
}

}  // namespace commtest::suites
