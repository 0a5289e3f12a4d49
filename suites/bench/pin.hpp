#pragma once

#include <mpi.h>
#include <sched.h>

#include <optional>

namespace commtest::suites::bench {

// While it lives, ranks that the launcher left unbound each keep a core to themselves. The kernel
// may otherwise put two on one core, where every call then waits for a time slice.
class Pin {
 public:
  // Collective over the ranks of one host. Ranks with a placement of their own are left alone.
  explicit Pin(MPI_Comm host);
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin();

 private:
  std::optional<cpu_set_t> before_;
};

}  // namespace commtest::suites::bench
