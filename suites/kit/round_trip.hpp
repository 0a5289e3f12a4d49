#pragma once

#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/optional.hpp"

// Conversions of handles to integers and back.
namespace commtest::kit {

// `calls` must live as long as the process.
template <class Handle, class Convert>
void expect_round_trips(harness::Context& t, const char* calls, const std::vector<Handle>& handles,
                        const Convert& there_and_back) {
  for (int position = 0; const Handle handle : handles) {
    const auto scope = t.with("handle", position++);
    t.entering(calls);
    t.check(there_and_back(handle) == handle, calls,
            {ProblemKind::wrong_handle, "is another handle"});
  }
}

// `kind` is as in "MPI_Comm". The case must need its _toint and its _fromint.
template <class Handle>
void expect_int_round_trips(harness::Context& t, const std::string& kind,
                            const std::vector<Handle>& handles) {
  const auto to_int = mpi::optional_function<int(Handle)>(kind + "_toint");
  const auto from_int = mpi::optional_function<Handle(int)>(kind + "_fromint");
  t.trial({kind + "_fromint"}, [&] {
    expect_round_trips(t, "the handle of the integer of a handle", handles,
                       [&](Handle handle) { return from_int(to_int(handle)); });
  });
}

}  // namespace commtest::kit
