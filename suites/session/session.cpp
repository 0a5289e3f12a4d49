#include "suites/session/session.hpp"

#include <exception>

namespace commtest::suites::session {
namespace {

void require(bool holds) {
  if (!holds) throw harness::LeaveCase();
}

}  // namespace

Session::Session(Context& t, MPI_Info info, MPI_Errhandler handler) : t_(t) {
  require(CHECK_MPI(t, MPI_Session_init(info, handler, &handle_)) &&
          t.check(handle_ != null_session(), "MPI_Session_init",
                  {ProblemKind::wrong_handle, "gives MPI_SESSION_NULL"}));
  const mpi::Group world = group(kWorldSet);
  int size = 0;
  SETUP_MPI(t, MPI_Group_size(world, &size));
  SETUP_MPI(t, MPI_Group_rank(world, &rank_));
  require(expect(t, "MPI_Group_from_session_pset", "size of mpi://WORLD", size, t.size()) &&
          t.check(rank_ != MPI_UNDEFINED, "MPI_Group_from_session_pset",
                  {ProblemKind::missing, "leaves this process out of mpi://WORLD"}));
}

// As for an owned handle: the other ranks may not be leaving.
Session::~Session() {  // NOLINT(bugprone-exception-escape): only for lack of memory
  if (std::uncaught_exceptions() == 0) finalize();
}

Ranks Session::everyone() const { return RankSet::all(t_.size()).list(); }

mpi::Group Session::group(const std::string& process_set) const {
  mpi::Group made;
  require(
      CHECK_MPI(t_, MPI_Group_from_session_pset(handle_, process_set.c_str(), made.address())) &&
      t_.check(!made.is_null(), "MPI_Group_from_session_pset",
               {ProblemKind::wrong_handle, "gives MPI_GROUP_NULL"}));
  return made;
}

mpi::Group Session::group(const Ranks& members) const {
  const mpi::Group world = group(kWorldSet);
  mpi::Group made;
  SETUP_MPI(t_, MPI_Group_incl(world, std::ssize(members), members.data(), made.address()));
  return made;
}

mpi::Comm Session::communicator(const Ranks& members, const std::string& tag) const {
  const mpi::Group all = members == everyone() ? group(kWorldSet) : group(members);
  mpi::Comm comm;
  require(CHECK_MPI(t_, MPI_Comm_create_from_group(all, tag.c_str(), MPI_INFO_NULL,
                                                   MPI_ERRORS_RETURN, comm.address())) &&
          t_.check(!comm.is_null(), "MPI_Comm_create_from_group",
                   {ProblemKind::wrong_handle, "gives a member MPI_COMM_NULL"}));
  return comm;
}

void Session::expect_peers(const char* call, MPI_Comm comm, const Ranks& peers) const {
  Ranks heard(t_.size(), -1);
  Ranks expected = peers;
  expected.resize(heard.size(), -1);
  CHECK_SYNC_MPI(t_, MPI_Allgather(&rank_, 1, MPI_INT, heard.data(), 1, MPI_INT, comm));
  expect(t_, call, "order of ranks in a collective", heard, expected);
}

void Session::expect_traffic(const std::string& tag) const {
  expect_peers("MPI_Comm_create_from_group", communicator(everyone(), tag), everyone());
}

void Session::finalize() {
  if (handle_ == null_session()) return;
  if (CHECK_MPI(t_, MPI_Session_finalize(&handle_))) {
    t_.check(handle_ == null_session(), "MPI_Session_finalize",
             {ProblemKind::wrong_handle, "does not set the handle to MPI_SESSION_NULL"});
  }
  handle_ = null_session();
}

}  // namespace commtest::suites::session
