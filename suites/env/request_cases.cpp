// Generalized requests and their callbacks.

#include <array>
#include <list>
#include <string>

#include "core/mpi/comms.hpp"
#include "suites/env/topics.hpp"
#include "suites/kit/completion.hpp"

namespace commtest::suites::env {
namespace {

using kit::complete_with;
using kit::Completion;
using kit::finish_with;
using kit::kCompletions;

// What a generalized request stands for. It notes the callbacks that it gets.
struct Operation {
  int tag = 0;
  int query_code = MPI_SUCCESS;
  int free_code = MPI_SUCCESS;
  int cancel_code = MPI_SUCCESS;
  bool is_cancelled = false;
  std::string callbacks;

  void note(const std::string& callback) {
    // A library may ask for the status as often as it likes.
    if (callback != "query" || !callbacks.ends_with(callback))
      callbacks += (callbacks.empty() ? "" : ", ") + callback;
  }
};

constexpr int kSource = 5;
constexpr int kElements = 11;

int query_operation(void* state, MPI_Status* status) {
  auto& operation = *static_cast<Operation*>(state);
  const bool has_status = status != nullptr && status != MPI_STATUS_IGNORE;
  operation.note(has_status ? "query" : "query without a status");
  if (!has_status) return operation.query_code;
  status->MPI_SOURCE = kSource;
  status->MPI_TAG = operation.tag;
  PMPI_Status_set_elements(status, MPI_INT, kElements);
  PMPI_Status_set_cancelled(status, operation.is_cancelled ? 1 : 0);
  return operation.query_code;
}

int free_operation(void* state) {
  auto& operation = *static_cast<Operation*>(state);
  operation.note("free");
  return operation.free_code;
}

int cancel_operation(void* state, int is_complete) {
  auto& operation = *static_cast<Operation*>(state);
  operation.note(is_complete != 0 ? "cancel when complete" : "cancel");
  operation.is_cancelled = is_complete == 0;
  return operation.cancel_code;
}

// The operation lives as long as the process, since a faulty library may call back late.
Operation* start(Context& t, MPI_Request& request, Operation operation) {
  static std::list<Operation> all;
  Operation& state = all.emplace_back(std::move(operation));
  request = MPI_REQUEST_NULL;
  if (!CHECK_MPI(t, MPI_Grequest_start(query_operation, free_operation, cancel_operation, &state,
                                       &request)) ||
      !t.check(request != MPI_REQUEST_NULL, "MPI_Grequest_start",
               {ProblemKind::wrong_handle, "gives MPI_REQUEST_NULL"})) {
    throw harness::LeaveCase();
  }
  return &state;
}

void expect_callbacks(Context& t, const char* call, const Operation& operation,
                      const std::string& expected) {
  expect(t, call, "list of callbacks", operation.callbacks, expected, ProblemKind::wrong_callback);
}

void expect_its_status(Context& t, const char* call, const MPI_Status& status,
                       const Operation& operation) {
  int count = -1;
  int cancelled = -1;
  PMPI_Get_count(&status, MPI_INT, &count);
  PMPI_Test_cancelled(&status, &cancelled);
  expect(t, call, "MPI_SOURCE", status.MPI_SOURCE, kSource);
  expect(t, call, "MPI_TAG", status.MPI_TAG, operation.tag);
  expect(t, call, "count", count, kElements);
  expect(t, call, "flag of MPI_Test_cancelled", cancelled != 0, operation.is_cancelled);
}

void completion_calls_back(Context& t) {
  for (int tag = 0; const char* call : kCompletions) {
    for (const bool wants_status : {true, false}) {
      ++tag;
      t.trial({call, {{"status", wants_status ? "given" : "ignored"}}}, [&] {
        MPI_Request request = MPI_REQUEST_NULL;
        const Operation& operation = *start(t, request, {.tag = tag});
        if (std::string_view(call).starts_with("MPI_Test") &&
            !t.check(!complete_with(t, call, request, wants_status).is_done, call,
                     {ProblemKind::early_completion,
                      "completes a generalized request before MPI_Grequest_complete"}))
          return;
        CHECK_MPI(t, MPI_Grequest_complete(request));
        expect_callbacks(t, "MPI_Grequest_complete", operation, "");
        const Completion done = finish_with(t, call, request, wants_status);
        mpi::check_class(t, call, done.code, MPI_SUCCESS);
        expect_callbacks(t, call, operation, "query, free");
        t.check(request == MPI_REQUEST_NULL, call,
                {ProblemKind::wrong_handle, "does not set the request to MPI_REQUEST_NULL"});
        if (wants_status) expect_its_status(t, call, done.status, operation);
      });
    }
  }
}

void looking_only_queries(Context& t) {
  const char* const call = "MPI_Request_get_status";
  MPI_Request request = MPI_REQUEST_NULL;
  const Operation& operation = *start(t, request, {.tag = 3});
  MPI_Status status{};
  int flag = 1;
  CHECK_MPI(t, MPI_Request_get_status(request, &flag, &status));
  expect(t, call, "flag before MPI_Grequest_complete", flag != 0, false,
         ProblemKind::early_completion);
  expect_callbacks(t, call, operation, "");
  CHECK_MPI(t, MPI_Grequest_complete(request));
  for (int turn = 0; turn < 2; ++turn) {
    status = {};
    for (flag = 0; flag == 0 && CHECK_MPI(t, MPI_Request_get_status(request, &flag, &status));)
      continue;
    expect_callbacks(t, call, operation, "query");
    expect_its_status(t, call, status, operation);
  }
  CHECK_MPI(t, MPI_Wait(&request, &status));
  expect_callbacks(t, "MPI_Wait", operation, "query, free");
}

void freeing_waits_for_completion(Context& t) {
  for (const bool is_complete : {false, true}) {
    t.trial({"MPI_Request_free", {{"request", is_complete ? "complete" : "pending"}}}, [&] {
      MPI_Request request = MPI_REQUEST_NULL;
      const Operation& operation = *start(t, request, {});
      const MPI_Request copy =
          request;  // NOLINT(misc-misplaced-const): the handle is what is constant
      if (is_complete) CHECK_MPI(t, MPI_Grequest_complete(copy));
      CHECK_MPI(t, MPI_Request_free(&request));
      t.check(request == MPI_REQUEST_NULL, "MPI_Request_free",
              {ProblemKind::wrong_handle, "does not set the request to MPI_REQUEST_NULL"});
      expect_callbacks(t, "MPI_Request_free", operation, is_complete ? "free" : "");
      if (is_complete) return;
      CHECK_MPI(t, MPI_Grequest_complete(copy));
      expect_callbacks(t, "MPI_Grequest_complete", operation, "free");
    });
  }
}

void cancelling_calls_back(Context& t) {
  for (const bool is_complete : {false, true}) {
    t.trial({"MPI_Cancel", {{"request", is_complete ? "complete" : "pending"}}}, [&] {
      MPI_Request request = MPI_REQUEST_NULL;
      const Operation& operation = *start(t, request, {});
      const std::string cancel = is_complete ? "cancel when complete" : "cancel";
      if (is_complete) CHECK_MPI(t, MPI_Grequest_complete(request));
      CHECK_MPI(t, MPI_Cancel(&request));
      expect_callbacks(t, "MPI_Cancel", operation, cancel);
      if (!is_complete) CHECK_MPI(t, MPI_Grequest_complete(request));
      MPI_Status status{};
      CHECK_MPI(t, MPI_Wait(&request, &status));
      expect_callbacks(t, "MPI_Wait", operation, cancel + ", query, free");
      expect_its_status(t, "MPI_Wait", status, operation);
    });
  }
}

// Where both callbacks run, the standard gives the code of free_fn. Libraries also give that of
// query_fn, so the two fail alike here, or free_fn alone.
void callbacks_fail(Context& t) {
  constexpr int kCode = MPI_ERR_QUOTA;
  MPI_Request request = MPI_REQUEST_NULL;
  for (const char* call : kCompletions) {
    for (const int query_code : {kCode, +MPI_SUCCESS}) {
      t.trial({call, {{"failing", query_code == kCode ? "query_fn and free_fn" : "free_fn"}}}, [&] {
        start(t, request, {.query_code = query_code, .free_code = kCode});
        CHECK_MPI(t, MPI_Grequest_complete(request));
        kit::expect_failure(t, call, request, kCode);
      });
    }
  }
  t.trial({"MPI_Request_get_status", {{"failing", "query_fn"}}}, [&] {
    Operation& operation = *start(t, request, {.query_code = kCode});
    CHECK_MPI(t, MPI_Grequest_complete(request));
    MPI_Status status{};
    int flag = 0;
    CHECK_MPI_CLASS(t, MPI_Request_get_status(request, &flag, &status), kCode);
    operation.query_code = MPI_SUCCESS;
    PMPI_Wait(&request, &status);
  });
  t.trial({"MPI_Cancel", {{"failing", "cancel_fn"}}}, [&] {
    start(t, request, {.cancel_code = kCode});
    CHECK_MPI_CLASS(t, MPI_Cancel(&request), kCode);
    CHECK_MPI(t, MPI_Grequest_complete(request));
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
  });
}

}  // namespace

harness::Cases request_cases() {
  const char* const source = "Generalized Requests";
  return {
      {.id = "env.grequest.completed",
       .claim = "Each call that completes a generalized request runs query_fn and then free_fn, "
                "and no sooner than MPI_Grequest_complete.",
       .source = source,
       .run = completion_calls_back},
      {.id = "env.grequest.looked_at",
       .claim = "MPI_Request_get_status runs only query_fn.",
       .source = source,
       .run = looking_only_queries},
      {.id = "env.grequest.freed",
       .claim = "free_fn runs in the later of MPI_Request_free and MPI_Grequest_complete.",
       .source = source,
       .run = freeing_waits_for_completion},
      {.id = "env.grequest.cancelled",
       .claim = "MPI_Cancel runs cancel_fn, and tells it whether the request is complete.",
       .source = source,
       .run = cancelling_calls_back},
      {.id = "env.grequest.errors",
       .claim = "The call that runs a callback returns its error code, or has it in the status.",
       .source = source,
       .run = callbacks_fail}};
}

}  // namespace commtest::suites::env
