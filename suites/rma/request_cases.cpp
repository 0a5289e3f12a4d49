// The requests of one-sided calls, in each call that completes requests.

#include <algorithm>

#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

using Requests = std::vector<MPI_Request>;

// Each makes one call, which may complete any number of requests, and returns whether it succeeded.
struct Completer {
  const char* name;
  bool (*step)(Context& t, int count, MPI_Request* requests);
};

MPI_Request* first_active(int count, MPI_Request* requests) {
  return std::find_if(requests, requests + count,
                      [](MPI_Request one) { return one != MPI_REQUEST_NULL; });
}

constexpr Completer kCompleters[] = {
    {"MPI_Test",
     [](Context& t, int count, MPI_Request* all) {
       int flag = 0;
       return CHECK_MPI(t, MPI_Test(first_active(count, all), &flag, MPI_STATUS_IGNORE));
     }},
    {"MPI_Waitall",
     [](Context& t, int count, MPI_Request* all) {
       std::vector<MPI_Status> statuses(count);
       return CHECK_MPI(t, MPI_Waitall(count, all, statuses.data()));
     }},
    {"MPI_Testall",
     [](Context& t, int count, MPI_Request* all) {
       int flag = 0;
       std::vector<MPI_Status> statuses(count);
       return CHECK_MPI(t, MPI_Testall(count, all, &flag, statuses.data()));
     }},
    {"MPI_Waitany",
     [](Context& t, int count, MPI_Request* all) {
       int index = 0;
       MPI_Status status;
       return CHECK_MPI(t, MPI_Waitany(count, all, &index, &status));
     }},
    {"MPI_Testany",
     [](Context& t, int count, MPI_Request* all) {
       int index = 0;
       int flag = 0;
       return CHECK_MPI(t, MPI_Testany(count, all, &index, &flag, MPI_STATUS_IGNORE));
     }},
    {"MPI_Waitsome",
     [](Context& t, int count, MPI_Request* all) {
       int done = 0;
       Ints indices(count);
       std::vector<MPI_Status> statuses(count);
       return CHECK_MPI(t, MPI_Waitsome(count, all, &done, indices.data(), statuses.data()));
     }},
    {"MPI_Testsome",
     [](Context& t, int count, MPI_Request* all) {
       int done = 0;
       Ints indices(count);
       std::vector<MPI_Status> statuses(count);
       return CHECK_MPI(t, MPI_Testsome(count, all, &done, indices.data(), statuses.data()));
     }},
};

constexpr int kIntsEach = 40;
constexpr int kRequestCalls = 4;

// Each call has its own part of the window. A message goes along, since requests of all kinds may
// be completed together.
void complete_with(Context& t, const IntWindow& win, const Completer& completer) {
  constexpr int kOld = 7;
  constexpr int n = kIntsEach;
  const int next = win.next();
  const int rank = win.rank();
  MPI_Comm comm = win.maker().comm();
  Ints sent = counting_from(100, n);
  Ints got(n);
  Ints fetched(n);
  int message = kUnset;
  Requests all(kRequestCalls + 2, MPI_REQUEST_NULL);
  const int count = static_cast<int>(all.size());
  win.fill(kOld);
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  SETUP_MPI(t, MPI_Irecv(&message, 1, MPI_INT, win.previous(), 0, comm, all.data()));
  CHECK_MPI(t, MPI_Rput(sent.data(), n, MPI_INT, next, win.at(next), n, MPI_INT, win, &all[1]));
  CHECK_MPI(t, MPI_Rget(got.data(), n, MPI_INT, next, win.at(next, n), n, MPI_INT, win, &all[2]));
  CHECK_MPI(t, MPI_Raccumulate(sent.data(), n, MPI_INT, next, win.at(next, 2 * n), n, MPI_INT,
                               MPI_SUM, win, &all[3]));
  CHECK_MPI(t, MPI_Rget_accumulate(sent.data(), n, MPI_INT, fetched.data(), n, MPI_INT, next,
                                   win.at(next, 3 * n), n, MPI_INT, MPI_SUM, win, &all[4]));
  SETUP_MPI(t, MPI_Isend(&rank, 1, MPI_INT, next, 0, comm, &all[5]));
  while (std::ranges::count(all, MPI_REQUEST_NULL) < count &&
         completer.step(t, count, all.data())) {
  }
  // None is left, unless that call has failed.
  for (MPI_Request& request : all) PMPI_Wait(&request, MPI_STATUS_IGNORE);
  constexpr const char* kWrong = "completes its request before the data has arrived";
  expect_ints(t, "MPI_Rget", got, Ints(n, kOld), kWrong, ProblemKind::early_completion);
  expect_ints(t, "MPI_Rget_accumulate", fetched, Ints(n, kOld), kWrong,
              ProblemKind::early_completion);
  expect_int(t, completer.name, message, win.previous(),
             "loses a message among one-sided requests");
  Ints expected = sent;
  expected.resize(2 * std::size_t{n}, kOld);
  for (int i = 0; i < 2 * n; ++i) expected.push_back(kOld + sent[i % n]);
  std::ranges::fill(sent, 0);
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  expect_ints(t, completer.name, win.contents(), expected,
              "completes a one-sided request whose origin buffer is still in use",
              ProblemKind::early_completion);
}

void every_completer(Context& t, const IntWindow& win) {
  for (const Completer& completer : kCompleters) {
    const auto scope = t.with("completion", completer.name);
    complete_with(t, win, completer);
  }
}

// The request is complete, and so the data is there, before any wait has freed it.
void status_tells_completion(Context& t, const IntWindow& win) {
  constexpr int kOld = 7;
  const int next = win.next();
  Ints got(kIntsEach);
  MPI_Request request = MPI_REQUEST_NULL;
  win.fill(kOld);
  CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win));
  CHECK_MPI(t, MPI_Rget(got.data(), kIntsEach, MPI_INT, next, win.at(next), kIntsEach, MPI_INT, win,
                        &request));
  int flag = 0;
  while (flag == 0 && CHECK_MPI(t, MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE))) {
  }
  expect_ints(t, "MPI_Request_get_status", got, Ints(kIntsEach, kOld),
              "is true before the data has arrived", ProblemKind::early_completion);
  CHECK_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  CHECK_MPI(t, MPI_Win_unlock(next, win));
}

constexpr int kOpenRequests = 200;

void many_requests(Context& t, const IntWindow& win) {
  const int next = win.next();
  const Ints sent = counting_from(win.rank(), kOpenRequests);
  Ints got(kOpenRequests, kUnset);
  Requests all(2 * std::size_t{kOpenRequests}, MPI_REQUEST_NULL);
  CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win));
  for (int i = 0; i < kOpenRequests; ++i)
    CHECK_MPI(t, MPI_Rput(&sent[i], 1, MPI_INT, next, win.at(next, i), 1, MPI_INT, win, &all[i]));
  CHECK_MPI(t, MPI_Win_flush(next, win));
  for (int i = 0; i < kOpenRequests; ++i) {
    CHECK_MPI(t, MPI_Rget(&got[i], 1, MPI_INT, next, win.at(next, i), 1, MPI_INT, win,
                          &all[kOpenRequests + i]));
  }
  for (int i = kOpenRequests - 1; i >= 0; --i) {
    CHECK_MPI(t, MPI_Wait(&all[kOpenRequests + i], MPI_STATUS_IGNORE));
    expect_int(t, "MPI_Rget", got[i], sent[i], "completes its request before the data has arrived",
               ProblemKind::early_completion);
    CHECK_MPI(t, MPI_Wait(&all[i], MPI_STATUS_IGNORE));
  }
  CHECK_MPI(t, MPI_Win_unlock(next, win));
}

}  // namespace

harness::Cases request_cases() {
  constexpr const char* kSource = "Request-based RMA Communication Operations";
  return {
      {.id = "rma.request.completion",
       .claim = "Every test and wait completes one-sided requests, also among those of messages.",
       .source = kSource,
       .run = on_each_window("MPI_Rget_accumulate", kRequestCalls * kIntsEach, every_completer)},
      {.id = "rma.request.get_status",
       .claim = "When MPI_Request_get_status calls an MPI_Rget complete, its data has arrived.",
       .source = kSource,
       .run = on_each_window("MPI_Rget", kIntsEach, status_tells_completion)},
      {.id = "rma.request.many",
       .claim = "Hundreds of one-sided requests may be open, and be completed in any order.",
       .source = kSource,
       .run = on_each_window("MPI_Rget", kOpenRequests, many_requests)},
  };
}

}  // namespace commtest::suites::rma
