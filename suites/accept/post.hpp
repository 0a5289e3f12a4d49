#pragma once

#include <nlohmann/json.hpp>

#include <optional>

#include "core/support/json_fwd.hpp"

namespace commtest::suites::accept {

struct Letter {
  int from = 0;
  int via = 0;  // the rank that passed it on; `from` if it came directly
  Json body;
};

// Short messages between ranks that never block, so that a dead link strands nobody. They go
// through PMPI_ calls, which keeps a faulty layer from garbling orders. A collective would not do:
// it crosses links of its own choosing.
class Post {
 public:
  explicit Post(int channel);  // a small number; letters of other channels are not seen

  void send(int to, int via, const Json& body);  // directly if `via` is `to`

  // The next letter for this rank, or none by the deadline. It passes on those for others, and
  // sleeps between looks so as not to disturb a measurement on the same cores.
  std::optional<Letter> receive(double deadline);

 private:
  void dispatch(int rank, const Json& envelope) const;
  std::optional<Letter> look();

  int tag_;
  int rank_ = 0;
};

}  // namespace commtest::suites::accept
