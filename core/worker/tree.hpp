#pragma once

#include <mpi.h>

#include <functional>
#include <string>

#include "core/harness/record.hpp"
#include "core/worker/watchdog.hpp"

namespace commtest::worker {

// The harness's own traffic: point-to-point messages along a tree, on a private communicator and
// through the PMPI names. It uses no collective, reduction or ULFM call, since those are on trial.
// A rank that finds a peer gone tells the driver and never returns.
class Tree {
 public:
  using Fold = std::function<void(harness::Record& into, const harness::Record& from)>;

  // Collective over the world.
  explicit Tree(Watchdog& watchdog);

  // From now on these ranks take no part. Every living rank must say the same.
  void exclude(const RankSet& dead) { members_ = members_.without(dead); }
  bool is_root() const { return members_.at(0) == rank_; }

  // Collective. Afterwards the root's record has all others folded into it.
  void gather(harness::Record& record, const Fold& fold);
  // Collective. No rank returns before the root has called it.
  void broadcast(std::string& text);

 private:
  std::vector<int> children() const;
  int parent() const;
  void send(int peer, const std::string& text);
  std::string receive(int peer);
  void await(int peer, int posted, MPI_Request& request);
  void relay_arrivals();

  Watchdog& watchdog_;
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  RankSet members_;
  int announced_step_ = harness::kInitStep;
};

}  // namespace commtest::worker
