#pragma once

#include <string>

#include "core/mpi/checks.hpp"
#include "core/mpi/owned.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/kit/expect.hpp"
#include "suites/session/calls.hpp"

namespace commtest::suites::session {

using harness::Context;
using kit::expect;
using kit::Ranks;

constexpr const char* kWorldSet = "mpi://WORLD";
constexpr const char* kSelfSet = "mpi://SELF";

// A session whose calls are under judgement. A failure of one that the rest depends on ends the
// case. Ranks are counted as in its kWorldSet, which need not be as the launcher counts them.
class Session {
 public:
  explicit Session(Context& t, MPI_Info info = MPI_INFO_NULL,
                   MPI_Errhandler handler = MPI_ERRORS_RETURN);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  operator MPI_Session() const { return handle_; }
  int rank() const { return rank_; }
  Ranks everyone() const;

  mpi::Group group(const std::string& process_set) const;
  mpi::Group group(const Ranks& members) const;

  // Collective over `members`. Its errors return.
  mpi::Comm communicator(const Ranks& members, const std::string& tag) const;

  // Collective over `comm`: its traffic must reach `peers`, in this order.
  void expect_peers(const char* call, MPI_Comm comm, const Ranks& peers) const;

  // Collective. Makes a communicator of everyone, and holds it to that.
  void expect_traffic(const std::string& tag) const;

  // The destructor does it otherwise.
  void finalize();

 private:
  Context& t_;
  MPI_Session handle_ = null_session();
  int rank_ = MPI_UNDEFINED;
};

}  // namespace commtest::suites::session
