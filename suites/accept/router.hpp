#pragma once

#include <nlohmann/json.hpp>

#include <optional>

#include "core/support/json_fwd.hpp"

namespace commtest::suites::accept {

struct Message {
  int from = 0;
  int via = 0;  // the rank that passed it on; `from` if it came directly
  Json body;
};

// Short messages between ranks that never block, so that a dead link strands nobody. They go
// through PMPI_ calls, which keeps a faulty layer from garbling orders. A collective would not do:
// it crosses links of its own choosing.
class Router {
 public:
  explicit Router(int channel);  // a small number; messages of other channels are not seen

  void send(int to, int via, const Json& body);  // directly if `via` is `to`

  // The next message for this rank, or none by the deadline. It passes on those for others, and
  // sleeps between looks so as not to disturb a measurement on the same cores.
  std::optional<Message> receive(double deadline);

 private:
  void dispatch(int rank, const Json& envelope) const;
  std::optional<Message> look();

  int tag_;
  int rank_ = 0;
};

}  // namespace commtest::suites::accept
