// Ports that are published under the names of services.

#include <array>
#include <random>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/spawn/port.hpp"
#include "suites/spawn/refusal.hpp"
#include "suites/spawn/topics.hpp"

namespace commtest::suites::spawn {
namespace {

// Collective over the world. No other job has this name, should the site share a name server.
std::string new_service(Context& t) {
  std::random_device random;
  std::array<unsigned, 2> number = {random(), random()};
  SETUP_MPI(t, PMPI_Bcast(number.data(), 2, MPI_UNSIGNED, 0, MPI_COMM_WORLD));
  return fmt::format("commtest-{:08x}{:08x}", number[0], number[1]);
}

// Collective over the world, with a port of rank 0.
void need_names(Context& t, const std::string& port) {
  const std::string service = new_service(t);
  int code = MPI_SUCCESS;
  if (t.rank() == 0) {
    t.setting_up("MPI_Publish_name");
    code = PMPI_Publish_name(service.c_str(), MPI_INFO_NULL, port.c_str());
    if (code == MPI_SUCCESS) PMPI_Unpublish_name(service.c_str(), MPI_INFO_NULL, port.c_str());
  }
  code = mpi::error_class(code);
  SETUP_MPI(t, PMPI_Bcast(&code, 1, MPI_INT, 0, MPI_COMM_WORLD));
  if (code != MPI_SUCCESS) close_port(t, MPI_COMM_WORLD, 0, port);
  leave_if_refused(t, "MPI_Publish_name", code, "the launcher has no name server");
}

// Collective over the world, as are the next two.
void publish(Context& t, const std::string& service, const std::string& port) {
  if (t.rank() == 0) CHECK_MPI(t, MPI_Publish_name(service.c_str(), MPI_INFO_NULL, port.c_str()));
  SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
}

void unpublish(Context& t, const std::string& service, const std::string& port) {
  if (t.rank() == 0) CHECK_MPI(t, MPI_Unpublish_name(service.c_str(), MPI_INFO_NULL, port.c_str()));
  SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
}

// The publisher and the last rank look. With an empty `port`, they must find nothing.
void expect_port(Context& t, const std::string& service, const std::string& port) {
  if (t.rank() == 0 || t.rank() == t.size() - 1) {
    std::string found(MPI_MAX_PORT_NAME, '?');
    const int expected = port.empty() ? MPI_ERR_NAME : MPI_SUCCESS;
    if (CHECK_MPI_CLASS(t, MPI_Lookup_name(service.c_str(), MPI_INFO_NULL, found.data()),
                        expected) &&
        !port.empty()) {
      t.check(found.substr(0, found.find('\0')) == port, "MPI_Lookup_name",
              {ProblemKind::wrong_value, "does not give the port that was published"});
    }
  }
  SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
}

void names_come_and_go(Context& t) {
  need_ports(t);
  const std::string first = open_port(t, MPI_COMM_WORLD, 0);
  need_names(t, first);
  const std::string second = open_port(t, MPI_COMM_WORLD, 0);
  const auto in_state = [&](const char* function, const char* state,
                            const std::function<void(const std::string&)>& body) {
    t.trial({function, {{"service", state}}}, [&] { body(new_service(t)); });
  };
  in_state("MPI_Lookup_name", "never published",
           [&](const std::string& service) { expect_port(t, service, ""); });
  in_state("MPI_Publish_name", "one of two", [&](const std::string& service) {
    const std::string longer = service + "-2";
    publish(t, service, first);
    publish(t, longer, second);
    expect_port(t, service, first);
    expect_port(t, longer, second);
    unpublish(t, service, first);
    expect_port(t, longer, second);
    unpublish(t, longer, second);
  });
  in_state("MPI_Unpublish_name", "published again", [&](const std::string& service) {
    for (const std::string& port : {first, second}) {
      publish(t, service, port);
      expect_port(t, service, port);
      unpublish(t, service, port);
      expect_port(t, service, "");
    }
  });
  // The standard names the class, but also calls this erroneous.
  in_state("MPI_Unpublish_name", "never published", [&](const std::string& service) {
    if (t.rank() != 0) return;
    const int observed =
        TRY_MPI(t, MPI_Unpublish_name(service.c_str(), MPI_INFO_NULL, first.c_str()));
    t.warn_unless(
        observed == MPI_ERR_SERVICE, "MPI_Unpublish_name",
        harness::mismatch(ProblemKind::wrong_error, "MPI_ERR_SERVICE", mpi::class_name(observed)));
  });
  for (const std::string& port : {first, second}) close_port(t, MPI_COMM_WORLD, 0, port);
}

}  // namespace

harness::Cases name_cases() {
  return {{.id = "spawn.names.lookup",
           .claim =
               "MPI_Lookup_name gives a service's port while it is published, and MPI_ERR_NAME "
               "before and after.",
           .source = source::kNames,
           .run = names_come_and_go}};
}

}  // namespace commtest::suites::spawn
