// Ranks of one job that meet at a port or a socket.

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/support/descriptor.hpp"
#include "suites/spawn/port.hpp"
#include "suites/spawn/topics.hpp"

namespace commtest::suites::spawn {
namespace {

void ports_differ(Context& t) {
  constexpr int kPorts = 5;
  need_ports(t);
  for (int round = 0; round < 2; ++round) {
    std::set<std::string> ports;
    for (int i = 0; i < kPorts; ++i) ports.insert(open_port(t, MPI_COMM_SELF, 0));
    t.equal("the number of different names from MPI_Open_port", std::ssize(ports), kPorts);
    for (const std::string& port : ports) close_port(t, MPI_COMM_SELF, 0, port);
  }
}

// Collective over the world, whose first `servers` ranks accept the rest. Both groups are in the
// reverse order of the world, with their last ranks as roots.
void with_connection(Context& t, int servers, const std::function<void(const Link&)>& body) {
  const bool is_server = t.rank() < servers;
  const mpi::Comm local = mpi::split(t, MPI_COMM_WORLD, is_server ? 0 : 1, -t.rank());
  const std::string port = open_port(t, MPI_COMM_WORLD, 0);
  MPI_Comm inter = meet_at(t, port, is_server, local, mpi::size_of(local) - 1);
  // The connection outlasts its port.
  close_port(t, MPI_COMM_WORLD, 0, port);
  const Link link = {inter, local, t.size() - mpi::size_of(local), is_server};
  body(link);
  t.trial({"MPI_Comm_disconnect"}, [&] { disconnect(t, link, &inter, Traffic::under_way); });
  if (inter != MPI_COMM_NULL) PMPI_Comm_disconnect(&inter);
}

void groups_meet(Context& t) {
  need_ports(t);
  for (const int servers : std::set{1, (t.size() + 1) / 2}) {
    const auto scope = t.with("servers", servers);
    with_connection(t, servers, [&](const Link& link) {
      for (const Use& use : uses()) t.trial({use.function}, [&] { use.run(t, link); });
    });
  }
}

// Over a new connection, each side tells the other its rank in the world.
int greet(Context& t, const std::string& port, bool is_server) {
  MPI_Comm inter = meet_at(t, port, is_server, MPI_COMM_SELF, 0);
  const int mine = t.rank();
  int theirs = -1;
  CHECK_MPI(t, MPI_Sendrecv(&mine, 1, MPI_INT, 0, 0, &theirs, 1, MPI_INT, 0, 0, inter,
                            MPI_STATUS_IGNORE));
  CHECK_MPI(t, MPI_Comm_disconnect(&inter));
  return theirs;
}

// Rank 0 is the server, and has these open.
using Ports = std::array<std::string, 2>;

// Client i, from 0, is rank i + 1, or the last rank.
void serve_client(Context& t, int client, const std::string& port) {
  const int rank = std::min(client + 1, t.size() - 1);
  if (t.rank() == 0 || t.rank() == rank)
    t.equal("the rank at the other end", greet(t, port, t.rank() == 0), rank - t.rank());
}

void serve_in_turn(Context& t, const Ports& ports) {
  for (int client = 0; client < 3; ++client) {
    serve_client(t, client, ports.at(client % 2));
    SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
  }
}

// Both clients are waiting when the server accepts at the later port.
void serve_two_ports(Context& t, const Ports& ports) {
  for (const int client : {1, 0}) serve_client(t, client, ports.at(client));
}

void serve_at_later_port(Context& t, const Ports& /*earlier*/) {
  std::array<std::string, 6> ports;
  for (std::string& port : ports) port = open_port(t, MPI_COMM_WORLD, 0);
  serve_client(t, 0, ports.back());
  for (const std::string& port : ports) close_port(t, MPI_COMM_WORLD, 0, port);
}

void serve_queue(Context& t, const Ports& ports) {
  const int clients = std::min(3, t.size() - 1);
  if (t.rank() == 0) {
    RankSet served = {0};
    for (int i = 0; i < clients; ++i) served.add(std::max(0, greet(t, ports[0], true)));
    t.equal("the ranks that MPI_Comm_accept has met", served, RankSet::all(clients + 1));
  } else if (t.rank() <= clients) {
    t.equal("the rank at the other end", greet(t, ports[0], false), 0);
  }
}

void server_has_clients(Context& t) {
  need_ports(t);
  const auto try_with = [&](const char* clients, void (*serve)(Context&, const Ports&)) {
    t.trial({"MPI_Comm_accept", {{"clients", clients}}}, [&] {
      const Ports ports = {open_port(t, MPI_COMM_WORLD, 0), open_port(t, MPI_COMM_WORLD, 0)};
      serve(t, ports);
      SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
      for (const std::string& port : ports) close_port(t, MPI_COMM_WORLD, 0, port);
    });
  };
  try_with("in turn", serve_in_turn);
  try_with("at two ports", serve_two_ports);
  if (t.size() > 2) try_with("at once", serve_queue);
  try_with("at the eighth port", serve_at_later_port);
}

// Collective over `pair`, two ranks of one host. The socket has no file, and no other host can
// reach it. There is none if the ranks are in different containers.
Descriptor socket_between(Context& t, MPI_Comm pair) {
  Descriptor own(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  struct {
    sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
  } place;
  auto* const address = reinterpret_cast<sockaddr*>(&place.address);
  const bool listens = mpi::rank_in(pair) == 0;
  // With no name, the kernel chooses one.
  if (listens && (bind(own.get(), address, sizeof(sa_family_t)) != 0 || listen(own.get(), 1) != 0 ||
                  getsockname(own.get(), address, &place.length) != 0))
    place.length = 0;
  SETUP_MPI(t, PMPI_Bcast(&place, sizeof place, MPI_BYTE, 0, pair));
  int is_connected = !listens && connect(own.get(), address, place.length) == 0 ? 1 : 0;
  SETUP_MPI(t, PMPI_Bcast(&is_connected, 1, MPI_INT, 1, pair));
  if (is_connected == 0) return {};
  return listens ? Descriptor(accept4(own.get(), nullptr, nullptr, SOCK_CLOEXEC)) : std::move(own);
}

// Returns whether the library has made a communicator, which it need not.
bool join_over(Context& t, const Descriptor& line, bool is_first) {
  MPI_Comm inter = MPI_COMM_WORLD;
  if (!CHECK_MPI(t, MPI_Comm_join(line.get(), &inter)) ||
      !t.check(inter != MPI_COMM_WORLD, "MPI_Comm_join",
               {ProblemKind::unwritten, "sets no handle"}))
    return true;
  const int flags = fcntl(line.get(), F_GETFL);
  t.warn_unless(flags < 0 || (flags & O_NONBLOCK) == 0, "MPI_Comm_join",
                {ProblemKind::unexpected, "leaves the socket nonblocking"});
  fcntl(line.get(), F_SETFL, flags & ~O_NONBLOCK);
  constexpr char kMark = '!';
  char first = 0;
  const bool is_open = write(line.get(), &kMark, 1) == 1 && read(line.get(), &first, 1) == 1;
  t.check(is_open && first == kMark, "MPI_Comm_join",
          {ProblemKind::unexpected, "does not leave the socket open and empty"});
  if (inter == MPI_COMM_NULL) return false;
  SETUP_MPI(t, MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN));
  exchange_messages(t, {inter, MPI_COMM_SELF, 1, is_first});
  CHECK_MPI(t, MPI_Comm_disconnect(&inter));
  return true;
}

// Collective over the world.
bool on_any_rank(Context& t, bool holds) {
  int flag = holds ? 1 : 0;
  SETUP_MPI(t, PMPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD));
  return flag != 0;
}

// The first two ranks of rank 0's host.
void sockets_join(Context& t) {
  need_ports(t);
  mpi::Comm host;
  SETUP_MPI(t, MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, t.rank(), MPI_INFO_NULL,
                                   host.address()));
  int lowest = t.rank();
  SETUP_MPI(t, MPI_Bcast(&lowest, 1, MPI_INT, 0, host));
  const bool is_of_pair = lowest == 0 && mpi::size_of(host) > 1 && mpi::rank_in(host) < 2;
  const mpi::Comm pair = mpi::split(t, host, is_of_pair ? 0 : MPI_UNDEFINED, 0);
  const Descriptor line = is_of_pair ? socket_between(t, pair) : Descriptor();
  if (!on_any_rank(t, static_cast<bool>(line))) t.skip("needs two ranks on the host of rank 0");
  if (!on_any_rank(t, is_of_pair && join_over(t, line, t.rank() == 0)))
    t.unsupported("MPI_Comm_join gives MPI_COMM_NULL: the library cannot join these processes");
}

// Any communicator but the predefined ones may be disconnected, so this needs no port.
void disconnect_ordinary(Context& t) {
  const bool is_first = t.rank() == 0;
  const mpi::Comm local = mpi::split(t, MPI_COMM_WORLD, is_first ? 0 : 1, 0);
  MPI_Comm inter = MPI_COMM_NULL;
  SETUP_MPI(t, MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, is_first ? 1 : 0, 0, &inter));
  disconnect(t, {inter, local, t.size() - mpi::size_of(local), is_first}, &inter,
             Traffic::under_way);
  MPI_Comm copy = mpi::duplicate(t, MPI_COMM_WORLD).release();
  CHECK_MPI(t, MPI_Comm_disconnect(&copy));
  t.check(copy == MPI_COMM_NULL, "the handle after MPI_Comm_disconnect",
          {ProblemKind::wrong_handle, "is not MPI_COMM_NULL"});
}

void launched_has_no_parent(Context& t) {
  MPI_Comm parent = MPI_COMM_WORLD;
  CHECK_MPI(t, MPI_Comm_get_parent(&parent));
  t.check(parent == MPI_COMM_NULL, "MPI_Comm_get_parent",
          {ProblemKind::wrong_handle, "is not MPI_COMM_NULL"});
}

}  // namespace

harness::Cases port_cases() {
  return {
      {.id = "spawn.parent.none",
       .claim = "A process that was not spawned has no parent.",
       .source = source::kSpawn,
       .run = launched_has_no_parent},
      {.id = "spawn.disconnect.ordinary",
       .claim =
           "MPI_Comm_disconnect waits for messages, deletes attributes and frees any communicator.",
       .source = "Releasing Connections",
       .needs = {.ranks = 2},
       .run = disconnect_ordinary},
      {.id = "spawn.ports.names",
       .claim = "Ports that are open at once have different names, which fit MPI_MAX_PORT_NAME.",
       .source = source::kServer,
       .run = ports_differ},
      {.id = "spawn.ports.groups",
       .claim = "Two groups that meet at a port get an intercommunicator on which all works.",
       .source = source::kClient,
       .needs = {.ranks = 2},
       .run = groups_meet},
      {.id = "spawn.ports.clients",
       .claim = "A port serves one client after another, and a client reaches only the port that "
                "it names.",
       .source = source::kServer,
       .needs = {.ranks = 2},
       .run = server_has_clients},
      {.id = "spawn.join.socket",
       .claim = "Two processes that share a socket get an intercommunicator, and keep the socket.",
       .source = "Another Way to Establish MPI Communication",
       .needs = {.ranks = 2},
       .run = sockets_join}};
}

}  // namespace commtest::suites::spawn
