#pragma once

#include <string>

#include "suites/spawn/link.hpp"

namespace commtest::suites::spawn {

// Collective over the world. The case is `unsupported` if no rank can open a port.
void need_ports(Context& t);

// Collective over `comm`: its rank `owner` opens a port, and all learn the name.
std::string open_port(Context& t, MPI_Comm comm, int owner);

// Only the owner makes the call.
void close_port(Context& t, MPI_Comm comm, int owner, const std::string& port);

// Collective over `local`, whose rank `root` alone passes the name on. A failure ends the case.
MPI_Comm meet_at(Context& t, const std::string& port, bool is_server, MPI_Comm local, int root);

}  // namespace commtest::suites::spawn
