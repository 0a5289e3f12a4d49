// What the failure queries say while nobody has died.
#include <chrono>
#include <climits>
#include <set>
#include <thread>

#include "core/mpi/comms.hpp"
#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

using namespace std::chrono_literals;

void failed_group_is_empty(Context& t, const Communicator& team) {
  check_failed(t, team.comm, {});
  revoke_everywhere(t, team);
  const auto scope = t.scope("after a revocation");
  check_failed(t, team.comm, {});
}

void nothing_to_acknowledge(Context& t, const Communicator& team) {
  for (const int num_to_ack : {0, 1, mpi::size_of(team.comm), 0}) {
    check_ack(t, team.comm, num_to_ack, 0);
  }
}

// The manual's way to say "all" is the size of the group, and is silent on anything larger.
void acknowledge_all(Context& t, const Communicator& team) {
  int num_acked = -1;
  const int ending = TRY_MPI(t, MPIX_Comm_ack_failed(team.comm, INT_MAX, &num_acked));
  t.note("num_to_ack=INT_MAX", mpi::class_name(ending));
  check_one_of(t, "MPIX_Comm_ack_failed(comm, INT_MAX, &num_acked)", ending,
               {MPI_SUCCESS, MPI_ERR_ARG});
  if (ending == MPI_SUCCESS) t.equal("num_acked of MPIX_Comm_ack_failed", num_acked, 0);
  check_ack(t, team.comm, mpi::size_of(team.comm), 0);
}

void error_classes(Context& t) {
  std::set<std::string> texts;
  for (const int code :
       {+MPI_SUCCESS, MPIX_ERR_PROC_FAILED, MPIX_ERR_PROC_FAILED_PENDING, MPIX_ERR_REVOKED}) {
    const std::string name = mpi::class_name(code);
    int error_class = -1;
    CHECK_MPI(t, MPI_Error_class(code, &error_class));
    t.equal("the class of " + name, error_class, code);

    std::string text(MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    CHECK_MPI(t, MPI_Error_string(code, text.data(), &length));
    text.resize(std::min(text.find('\0'), text.size()));
    t.check(!text.empty(), "the string of " + name, {ProblemKind::missing, "it is empty"});
    t.equal("the length of the string of " + name, length, static_cast<int>(text.size()));
    t.check(texts.insert(text).second, "the string of " + name,
            {ProblemKind::wrong_value, "another class has the same", "a string of its own", text});
  }
}

// The sleep is the input here. The others poll, as a failure detector may need their progress.
void silence(Context& t) {
  const Communicator team = new_world(t);
  const auto duration = t.settings().thorough ? 45s : 1s;
  t.note("silent seconds", std::to_string(duration.count()));
  if (t.rank() == t.size() - 1) std::this_thread::sleep_for(duration);

  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t, MPI_Ibarrier(team.comm, &request));
  int done = 0;
  while (done == 0 && TRY_MPI(t, MPI_Test(&request, &done, MPI_STATUS_IGNORE)) == MPI_SUCCESS) {
    std::this_thread::sleep_for(1ms);
  }
  check_usable(t, team);
}

}  // namespace

Cases healthy_cases() {
  Cases cases;
  add_for_each_shape(cases,
                     {.id = "ulfm.healthy.no_failed",
                      .claim = "the failed group is empty, before and after a revocation.",
                      .source = source::kGetFailed},
                     failed_group_is_empty);
  add_for_each_shape(cases,
                     {.id = "ulfm.healthy.ack",
                      .claim = "acknowledging none, one or a group's size of failures gives 0.",
                      .source = source::kAckFailed},
                     nothing_to_acknowledge);
  add_for_each_shape(cases,
                     {.id = "ulfm.healthy.ack_all",
                      .claim = "acknowledging INT_MAX failures gives 0, or is refused harmlessly.",
                      .source = source::kAckFailed},
                     acknowledge_all);
  cases.push_back({.id = "ulfm.healthy.error_classes",
                   .claim = "The three error classes are distinct, and each has its own string.",
                   .source = "MPI, Error Codes and Classes",
                   .run = error_classes});
  cases.push_back({.id = "ulfm.healthy.silence",
                   .claim = "A rank that makes no MPI call for a while is not taken for dead.",
                   .source = source::kGetFailed,
                   .needs = {.ranks = 2},
                   .run = silence});
  return cases;
}

}  // namespace commtest::suites::ulfm
