#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/harness/settings.hpp"
#include "core/harness/start.hpp"

namespace commtest::harness {

class Context;

enum class FaultTolerance { either, on, off };

// The driver reports a case whose needs are not met as `skip` or `unsupported`, without running it.
struct Needs {
  int ranks = 1;  // at least
  FaultTolerance fault_tolerance = FaultTolerance::either;
  std::vector<std::string> symbols;  // optional MPI functions that the case calls
  Start start = Start::init;         // a library that does not provide the level is `unsupported`
  bool quiet_machine = false;        // it takes timings, so no other job may run beside it
  bool users_job = false;   // it is about the placement of the job that the user started, if any
  bool spare_slot = false;  // it spawns processes, so its job may exceed the slots
};

enum class Effect {
  harmless,  // shares a job
  risky,     // may leave the library unusable: gets a fresh job of its own
  // It does what the standard calls erroneous or leaves undefined. Such cases share a fresh job, in
  // which a crash or a hang is only a warning.
  erroneous,
  kills,      // orders deaths through the Context: ends its job, which has fault tolerance on
  finalizes,  // calls MPI_Finalize itself: gets a fresh job of its own
};

// What a library's components carry.
enum class Traffic { none, messages, windows, files, processes };

// Under what a case runs again.
struct Swept {
  // For --algorithms: collectives by their blocking names. Each call of one must be a trial.
  std::vector<std::string> intra;
  std::vector<std::string> inter;   // on intercommunicators
  Traffic traffic = Traffic::none;  // for --components
};

struct Case {
  std::string id;      // "<suite>.<topic>.<name>"; users script against it, so it never changes
  std::string claim;   // one sentence
  std::string source;  // a section of the standard by name, or a man page
  Needs needs;
  Effect effect = Effect::harmless;
  double timeout_seconds = 60;        // unless --timeout is given; ten times this under --thorough
  std::function<void(Context&)> run;  // called on every rank of the job
  Swept swept;
  double seconds_per_rank = 0;  // on top of timeout_seconds

  std::string suite() const { return id.substr(0, id.find('.')); }
};

using Cases = std::vector<Case>;

// Every case that exists under these settings. It makes no MPI call: the driver uses it too.
using Catalogue = Cases (*)(const Settings&);

inline void append(Cases& cases, Cases more) {
  for (auto& one : more) cases.push_back(std::move(one));
}

}  // namespace commtest::harness
