#include "suites/attr/callbacks.hpp"

#include <algorithm>
#include <cstdint>

namespace commtest::suites::attr {
namespace {

std::string subject(const Callback& run, const char* call) {
  return fmt::format("the {} callback in {}", run.kind == Callback::Kind::copy ? "copy" : "delete",
                     call);
}

void report_runs(harness::Context& t, const char* call, const Callback& run,
                 harness::Symptom symptom) {
  symptom.example =
      fmt::format("keyval {}, value {:#x}", run.keyval, static_cast<std::uintptr_t>(run.value));
  t.fail(subject(run, call), std::move(symptom), {call});
}

void report_arguments(harness::Context& t, const char* call, const Callback& observed,
                      const Callback& expected) {
  const auto compare = [&](const char* symptom, std::uintptr_t got, std::uintptr_t wanted) {
    if (got == wanted) return;
    t.fail(subject(expected, call),
           shown_by(ProblemKind::wrong_callback, symptom, "", fmt::format("{:#x}", wanted),
                    fmt::format("{:#x}", got)),
           {call});
  };
  compare("was given the wrong object", observed.object, expected.object);
  compare("was given the wrong keyval", observed.keyval, expected.keyval);
  compare("was given the wrong attribute value", observed.value, expected.value);
  compare("was given the wrong extra state", erased(observed.state), erased(expected.state));
  compare("was the function of another keyval", observed.twin, expected.twin);
}

}  // namespace

void check_callbacks(harness::Context& t, const char* call, CallbackRuns observed,
                     const CallbackRuns& expected) {
  CallbackRuns missing;
  for (const Callback& wanted : expected) {
    if (const auto run = std::ranges::find(observed, wanted); run != observed.end()) {
      observed.erase(run);
      t.passed();
    } else {
      missing.push_back(wanted);
    }
  }
  for (const Callback& wanted : missing) {
    const auto alike = std::ranges::find_if(observed, [&](const Callback& run) {
      return run.kind == wanted.kind && (run.keyval == wanted.keyval || run.state == wanted.state);
    });
    if (alike == observed.end()) {
      report_runs(t, call, wanted, mismatch(ProblemKind::missing_callback, "one run", "none"));
    } else {
      report_arguments(t, call, *alike, wanted);
      observed.erase(alike);
    }
  }
  for (const Callback& extra : observed) {
    const bool repeat = std::ranges::find(expected, extra) != expected.end();
    report_runs(t, call, extra,
                mismatch(ProblemKind::extra_callback, repeat ? "one run" : "no run",
                         repeat ? "several" : "one"));
  }
}

}  // namespace commtest::suites::attr
