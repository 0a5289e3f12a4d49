#include "suites/p2p/trial.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace commtest::suites::p2p {

std::string Trial::send_function() const {
  constexpr std::array kNames = {"MPI_Send",  "MPI_Ssend",    "MPI_Bsend",
                                 "MPI_Rsend", "MPI_Sendrecv", "MPI_Sendrecv_replace"};
  return name_of_form(kNames.at(static_cast<int>(send)), mode, large_count);
}

std::string Trial::receive_function() const {
  if (is_exchange()) return send_function();
  constexpr std::array kNames = {"MPI_Recv",  "MPI_Irecv", "MPI_Recv_init", "MPI_Recv",
                                 "MPI_Irecv", "MPI_Mrecv", "MPI_Imrecv",    "MPI_Recv_init"};
  return name_of_form(kNames.at(static_cast<int>(receipt)), Mode::blocking, large_count);
}

Route Trial::route(const Communicator& comm, int me) const {
  const auto size = static_cast<int>(comm.local.size());
  const int rank = comm.rank_of(me);
  int peer = rank;
  bool is_first = comm.local < comm.remote;
  if (comm.is_inter()) {
    const auto pairs = static_cast<int>(std::min(comm.local.size(), comm.remote.size()));
    if (rank >= pairs) return {};
    peer = pairs - 1 - rank;
    if (is_exchange()) return {rank, peer, peer};
  } else if (is_exchange() || distance == 0) {
    return {rank, (rank + distance) % size, (rank + size - distance % size) % size,
            distance % size == 0};
  } else {
    is_first = rank / distance % 2 == 0;
    peer += is_first ? distance : -distance;
    if (peer >= size) return {};
  }
  return is_first != backwards ? Route{.me = rank, .to = peer} : Route{.me = rank, .from = peer};
}

harness::TrialKey Trial::key() const {
  harness::TrialKey key = {
      send_function(),
      {{"send", send_function()},
       {"receive", receive_function()},
       {"count", units},
       {"bytes", units * typing->unit},
       {"sendtype", (swapped ? typing->receive : typing->send).text()},
       {"recvtype", (swapped != (send == Send::replacing) ? typing->send : typing->receive).text()},
       {"source", any_source ? "MPI_ANY_SOURCE" : ""},
       {"distance", distance}},
      {{kSweep, "message"},
       {"send", send},
       {"mode", mode},
       {"receipt", receipt},
       {"typing", typing->name},
       {"units", units},
       {"distance", distance},
       {"large count", large_count},
       {"backwards", backwards},
       {"swapped", swapped},
       {"any source", any_source},
       {"any tag", any_tag},
       {"spare", spare},
       {"tag", tag},
       {"serial", serial}}};
  if (tag > kLeastTagBound) key.arguments.emplace_back("tag", "MPI_TAG_UB");
  if (at_bottom) {
    key.arguments.emplace_back("buffers", "MPI_BOTTOM");
    key.stored.emplace_back("bottom", 1);
  }
  return key;
}

Trial Trial::restore(const StoredTrial& stored) {
  constexpr int kMost = std::numeric_limits<int>::max();
  return {stored.choice("send", Send::replacing),
          stored.choice("mode", Mode::persistent),
          stored.choice("receipt", Receipt::late_start),
          &typing_named(stored.text("typing")),
          stored.number("units", kMostStoredUnits),
          static_cast<int>(stored.number("distance", stored.ranks())),
          stored.flag("large count"),
          stored.flag("backwards"),
          stored.flag("swapped"),
          stored.flag("any source"),
          stored.flag("any tag"),
          static_cast<int>(stored.number("spare", kMost)),
          static_cast<int>(stored.number("tag", kMost)),
          stored.number("serial", kMost),
          stored.has("bottom")};
}

}  // namespace commtest::suites::p2p
