// Several nonblocking calls in flight.

#include <array>

#include "suites/io/folder.hpp"
#include "suites/io/topics.hpp"

namespace commtest::suites::io {
namespace {

constexpr int kInFlight = 3;
constexpr int kIntsEach = 6;

struct Starter {
  const char* name;
  int (*start)(MPI_File, MPI_Offset, int*, int, MPI_Datatype, MPI_Request*);

  bool has(const char* part) const {
    return std::string_view(name).find(part) != std::string::npos;
  }
};

#define COMMTEST_STARTER(function, ...)                                                   \
  Starter {                                                                               \
    #function, [](MPI_File file, [[maybe_unused]] MPI_Offset offset, int* buf, int count, \
                  MPI_Datatype type, MPI_Request* request) {                              \
      return function(file, __VA_ARGS__, count, type, request);                           \
    }                                                                                     \
  }
constexpr std::array kStarters = {COMMTEST_STARTER(MPI_File_iwrite_at, offset, buf),
                                  COMMTEST_STARTER(MPI_File_iwrite_at_all, offset, buf),
                                  COMMTEST_STARTER(MPI_File_iwrite, buf),
                                  COMMTEST_STARTER(MPI_File_iwrite_all, buf),
                                  COMMTEST_STARTER(MPI_File_iread_at, offset, buf),
                                  COMMTEST_STARTER(MPI_File_iread_at_all, offset, buf),
                                  COMMTEST_STARTER(MPI_File_iread, buf),
                                  COMMTEST_STARTER(MPI_File_iread_all, buf)};
#undef COMMTEST_STARTER

using Requests = std::array<MPI_Request, kInFlight>;
using Statuses = std::array<MPI_Status, kInFlight>;

// The last is completed first.
void complete(Context& t, bool polls, Requests& requests, Statuses& statuses) {
  if (!polls) {
    CHECK_SYNC_MPI(t, MPI_Waitall(kInFlight, requests.data(), statuses.data()));
    return;
  }
  for (int i = kInFlight - 1; i >= 0; --i) {
    int is_done = 0;
    t.setting_up("MPI_Test", harness::TrialStep::wait);
    int code = MPI_SUCCESS;
    while (code == MPI_SUCCESS && is_done == 0)
      code = MPI_Test(&requests.at(i), &is_done, &statuses.at(i));
    mpi::check_class(t, "MPI_Test", code, MPI_SUCCESS);
  }
}

// The ranks' parts of each call are interleaved, or else each rank has one run of the file.
void fly(Context& t, Folder& folder, const Starter& starter, bool interleaves, bool polls) {
  constexpr int kMine = kInFlight * kIntsEach;
  const bool writes = starter.has("write");
  const Ints all = counting_from(0, kMine * folder.size());
  const std::string name = folder.new_file(writes ? Ints(all.size(), -1) : all);
  mpi::File file = folder.open(name, MPI_MODE_RDWR);
  Ints mine = counting_from(folder.rank() * kMine, kMine);
  if (interleaves) {
    folder.interleave(file);
    for (int i = 0; i < kMine; ++i) mine[i] = i * folder.size() + folder.rank();
  } else {
    CHECK_MPI(
        t, MPI_File_set_view(file, mine[0] * kIntBytes, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
  }
  Ints buffer = writes ? mine : Ints(kMine, -1);
  Requests requests;
  requests.fill(MPI_REQUEST_NULL);
  for (int i = 0; i < kInFlight; ++i) {
    t.entering(starter.name);
    const int at = i * kIntsEach;
    mpi::check_class(t, starter.name,
                     starter.start(file, at, &buffer[at], kIntsEach, MPI_INT, &requests.at(i)),
                     MPI_SUCCESS);
    expect_position(t, starter.name, file, starter.has("_at") ? 0 : at + kIntsEach);
  }
  Statuses statuses{};
  complete(t, polls, requests, statuses);
  for (int i = 0; i < kInFlight; ++i) {
    int count = -1;
    SETUP_MPI(t, MPI_Get_count(&statuses.at(i), MPI_INT, &count));
    t.equal(fmt::format("the count of {}", starter.name), count, kIntsEach, "count");
    t.check(requests.at(i) == MPI_REQUEST_NULL, starter.name,
            {ProblemKind::wrong_handle, "its request is not null once it is complete"});
  }
  expect_ints(t, starter.name, buffer, mine);
  close_file(t, file);
  folder.expect_file(starter.name, name, all);
}

void in_flight(Context& t, Folder& folder) {
  for (const Starter& starter : kStarters) {
    for (const bool interleaves : {false, true}) {
      const bool polls = interleaves == starter.has("_at");
      folder.trial({starter.name,
                    {{"layout", interleaves ? "interleaved" : "consecutive"},
                     {"completion", polls ? "MPI_Test" : "MPI_Waitall"}}},
                   [&] { fly(t, folder, starter, interleaves, polls); });
    }
  }
}

// The buffer has a gap behind each int. Other datatypes take the freed one's place meanwhile.
void free_in_flight(Context& t, Folder& folder, const Starter& starter) {
  const bool writes = starter.has("write");
  const Ints all = counting_from(0, kIntsEach * folder.size());
  const std::string name = folder.new_file(writes ? Ints(all.size(), -1) : all);
  mpi::File file = folder.open_ints(name);
  const int first = folder.rank() * kIntsEach;
  CHECK_MPI(t, MPI_File_seek(file, first, MPI_SEEK_SET));
  Ints mine(2 * kIntsEach, -1);
  for (int i = 0; i < kIntsEach; ++i) mine[2 * i] = first + i;
  Ints buffer = writes ? mine : Ints(mine.size(), -1);
  mpi::Datatype type;
  SETUP_MPI(t, MPI_Type_vector(kIntsEach, 1, 2, MPI_INT, type.address()));
  SETUP_MPI(t, MPI_Type_commit(type.address()));
  MPI_Request request = MPI_REQUEST_NULL;
  t.entering(starter.name);
  mpi::check_class(t, starter.name, starter.start(file, first, buffer.data(), 1, type, &request),
                   MPI_SUCCESS);
  type.reset();
  SETUP_MPI(t, MPI_Type_vector(2, 1, 3, MPI_SHORT, type.address()));
  SETUP_MPI(t, MPI_Type_commit(type.address()));
  CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  expect_ints(t, starter.name, buffer, mine);
  close_file(t, file);
  folder.expect_file(starter.name, name, all);
}

void freed_datatype(Context& t, Folder& folder) {
  for (const Starter& starter : kStarters)
    folder.trial({starter.name}, [&] { free_in_flight(t, folder, starter); });
}

// Each rank starts only when the one before it has come back from its own call.
void start_in_turn(Context& t, Folder& folder, const Starter& starter) {
  const bool writes = starter.has("write");
  const Ints all = counting_from(0, 2 * folder.size());
  const std::string name = folder.new_file(writes ? Ints(all.size(), -1) : all);
  mpi::File file = folder.open(name, MPI_MODE_RDWR);
  folder.interleave(file);
  const Ints mine = {folder.rank(), folder.size() + folder.rank()};
  Ints buffer = writes ? mine : Ints(2, -1);
  MPI_Request request = MPI_REQUEST_NULL;
  t.entering(starter.name);
  if (folder.rank() > 0)
    PMPI_Recv(nullptr, 0, MPI_BYTE, folder.rank() - 1, 0, folder.comm(), MPI_STATUS_IGNORE);
  mpi::check_class(t, starter.name, starter.start(file, 0, buffer.data(), 2, MPI_INT, &request),
                   MPI_SUCCESS);
  if (!folder.is_last()) PMPI_Send(nullptr, 0, MPI_BYTE, folder.rank() + 1, 0, folder.comm());
  CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  expect_ints(t, starter.name, buffer, mine);
  close_file(t, file);
  folder.expect_file(starter.name, name, all);
}

void starts_are_local(Context& t, Folder& folder) {
  for (const Starter& starter : kStarters) {
    if (starter.has("_all"))
      folder.trial({starter.name}, [&] { start_in_turn(t, folder, starter); });
  }
}

}  // namespace

harness::Cases request_cases() {
  return {
      {.id = "io.request.in_flight",
       .claim = "Several nonblocking calls may be in flight. Each moves the pointer as it starts, "
                "and has a status of its own.",
       .source = "Data Access Conventions",
       .run = in_folder(in_flight)},
      {.id = "io.request.freed_datatype",
       .claim = "A nonblocking call completes rightly after its datatype was freed.",
       .source = "Commit and Free",
       .run = in_folder(freed_datatype)},
      {.id = "io.request.local_start",
       .claim = "A nonblocking collective call returns without waiting for other ranks.",
       .source = "Nonblocking Collective File Operations",
       .needs = {.ranks = 2},
       .run = in_folder(starts_are_local)},
  };
}

}  // namespace commtest::suites::io
