#include "suites/spawn/port.hpp"

#include <algorithm>
#include <array>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/spawn/refusal.hpp"

namespace commtest::suites::spawn {

void need_ports(Context& t) {
  std::array<char, MPI_MAX_PORT_NAME + 1> name{};
  t.setting_up("MPI_Open_port");
  const int code = PMPI_Open_port(MPI_INFO_NULL, name.data());
  if (code == MPI_SUCCESS) PMPI_Close_port(name.data());
  leave_if_refused(t, "MPI_Open_port", code, "the library has no ports on this network");
}

std::string open_port(Context& t, MPI_Comm comm, int owner) {
  constexpr char kUnwritten = '\x7f';
  std::string name(2 * MPI_MAX_PORT_NAME, kUnwritten);
  if (mpi::rank_in(comm) == owner && CHECK_MPI(t, MPI_Open_port(MPI_INFO_NULL, name.data()))) {
    t.check(name[0] != '\0' && name.find('\0') < MPI_MAX_PORT_NAME, "MPI_Open_port",
            {ProblemKind::unwritten, "gives no name that ends within MPI_MAX_PORT_NAME"});
    t.check(name.find_first_not_of(kUnwritten, MPI_MAX_PORT_NAME) == std::string::npos,
            "MPI_Open_port", {ProblemKind::stray_write, "writes past MPI_MAX_PORT_NAME"});
  }
  SETUP_MPI(t, PMPI_Bcast(name.data(), name.size(), MPI_CHAR, owner, comm));
  if (name[0] == '\0' || name.find('\0') == std::string::npos) throw harness::LeaveCase();
  name.resize(name.find('\0'));
  return name;
}

void close_port(Context& t, MPI_Comm comm, int owner, const std::string& port) {
  if (mpi::rank_in(comm) == owner) CHECK_MPI(t, MPI_Close_port(port.c_str()));
}

MPI_Comm meet_at(Context& t, const std::string& port, bool is_server, MPI_Comm local, int root) {
  const char* const name = mpi::rank_in(local) == root ? port.c_str() : nullptr;
  MPI_Comm inter = MPI_COMM_NULL;
  const bool has_met =
      is_server ? CHECK_MPI(t, MPI_Comm_accept(name, MPI_INFO_NULL, root, local, &inter))
                : CHECK_MPI(t, MPI_Comm_connect(name, MPI_INFO_NULL, root, local, &inter));
  if (!has_met || !t.check(inter != MPI_COMM_NULL, "the new communicator",
                           {ProblemKind::wrong_handle, "is MPI_COMM_NULL"}))
    throw harness::LeaveCase();
  SETUP_MPI(t, MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN));
  return inter;
}

}  // namespace commtest::suites::spawn
