// The calls that complete requests, on lists that hold every kind of request.

#include <algorithm>
#include <array>
#include <set>

#include "core/mpi/comms.hpp"
#include "core/mpi/optional.hpp"
#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

// Receives from the rank itself, so that the case decides when each can complete. The tag of each
// is its index, and its count one more.
class RequestList {
 public:
  static constexpr int kSize = 7;
  static constexpr std::array kActive = {1, 3, 4, 6};
  static constexpr int kInactive = 2;    // persistent, and never started
  static constexpr int kPersistent = 4;  // and started

  explicit RequestList(Context& t) : t_(t), comm_(mpi::duplicate(t, MPI_COMM_SELF)) {
    requests.fill(MPI_REQUEST_NULL);
    for (int i = 0; i < kSize; ++i) messages_.emplace_back(i + 1);
    for (const int i : {kInactive, kPersistent})
      SETUP_MPI(t, MPI_Recv_init(messages_[i].data(), i + 1, MPI_INT, 0, i, comm_, &requests[i]));
    for (const int i : kActive) {
      if (i == kPersistent) SETUP_MPI(t, MPI_Start(&requests[i]));
      if (i != kPersistent)
        SETUP_MPI(t, MPI_Irecv(messages_[i].data(), i + 1, MPI_INT, 0, i, comm_, &requests[i]));
    }
    made_ = requests;
    spoil_statuses();
  }
  RequestList(const RequestList&) = delete;
  RequestList& operator=(const RequestList&) = delete;
  ~RequestList() {
    for (const int i : kActive) {
      if (!sent_.contains(i)) send({i});
    }
    PMPI_Waitall(kSize, requests.data(), MPI_STATUSES_IGNORE);
    for (MPI_Request& request : requests) {
      if (request != MPI_REQUEST_NULL) PMPI_Request_free(&request);
    }
  }

  void send(std::initializer_list<int> indices) {
    for (const int i : indices) {
      PMPI_Send(Ints(i + 1, i).data(), i + 1, MPI_INT, 0, i, comm_);
      sent_.insert(i);
      due_.insert(i);
    }
  }

  bool has_due() const { return !due_.empty(); }
  void spoil_statuses() { statuses.fill(spoilt_status()); }

  // Returns whether that request was one that could complete.
  bool expect_completed(const char* call, int index, const MPI_Status& status) {
    if (!t_.check(due_.erase(index) > 0, call,
                  harness::shown_by(ProblemKind::wrong_value,
                                    "names a request that it cannot have completed", "",
                                    "one of " + harness::show(due_), std::to_string(index)))) {
      return false;
    }
    messages_[index].expect(t_, call, index);
    expect_status(t_, call, status, 0, index, index + 1);
    expect_null(t_, call, requests[index], index != kPersistent);
    made_[index] = requests[index];
    return true;
  }

  void expect_others_untouched(const char* call) {
    t_.check(requests == made_, call,
             {ProblemKind::wrong_handle, "changes a request that it has not completed"});
  }

  std::array<MPI_Request, kSize> requests{};
  std::array<MPI_Status, kSize> statuses{};

 private:
  Context& t_;
  mpi::Comm comm_;
  std::vector<Ints> messages_;
  std::array<MPI_Request, kSize> made_{};
  std::set<int> sent_;
  std::set<int> due_;
};

constexpr int kSize = RequestList::kSize;
constexpr int kUnset = -99;

std::string index_text(int index) {
  return index == MPI_UNDEFINED ? "MPI_UNDEFINED" : std::to_string(index);
}

void expect_number(Context& t, const char* call, const char* what, int observed, int expected) {
  t.check(observed == expected, call,
          harness::shown_by(ProblemKind::wrong_value, fmt::format("gives a wrong {}", what), "",
                            index_text(expected), index_text(observed))
              .about(what));
}

void complete_one(Context& t, bool waits) {
  const char* const call = waits ? "MPI_Wait" : "MPI_Test";
  RequestList list(t);
  const auto complete = [&](int i) {
    int flag = kUnset;
    list.spoil_statuses();
    if (waits) return CHECK_MPI(t, MPI_Wait(&list.requests[i], &list.statuses[i]));
    return CHECK_MPI(t, MPI_Test(&list.requests[i], &flag, &list.statuses[i])) && flag != 0;
  };
  for (const int i : RequestList::kActive) {
    if (!waits) expect_number(t, call, "flag for a receive without a message", complete(i), 0);
    list.send({i});
    while (!complete(i) && t.outcome().problems.empty()) continue;
    list.expect_completed(call, i, list.statuses[i]);
  }
  for (int i = 0; i < kSize; ++i) {
    const auto scope = t.scope(list.requests[i] == MPI_REQUEST_NULL ? "on MPI_REQUEST_NULL"
                                                                    : "on an inactive request");
    expect_number(t, call, "flag where nothing is active", complete(i), 1);
    expect_empty(t, call, list.statuses[i]);
  }
  list.expect_others_untouched(call);
}

void complete_any(Context& t, bool waits) {
  const char* const call = waits ? "MPI_Waitany" : "MPI_Testany";
  RequestList list(t);
  MPI_Status& status = list.statuses.front();
  int index = kUnset;
  const auto complete = [&](int count) {
    int flag = index = kUnset;
    list.spoil_statuses();
    if (waits) return CHECK_MPI(t, MPI_Waitany(count, list.requests.data(), &index, &status));
    return CHECK_MPI(t, MPI_Testany(count, list.requests.data(), &index, &flag, &status)) &&
           flag != 0;
  };
  for (const auto batch : {std::initializer_list{6}, {4}, {3, 1}}) {
    if (!waits) {
      expect_number(t, call, "flag for receives without a message", complete(kSize), 0);
      expect_number(t, call, "index for receives without a message", index, MPI_UNDEFINED);
    }
    for (list.send(batch); list.has_due() && t.outcome().problems.empty();) {
      if (complete(kSize) && !list.expect_completed(call, index, status)) return;
      list.expect_others_untouched(call);
    }
  }
  if (list.has_due()) return;
  for (const int count : {kSize, 2, 0}) {
    const auto scope = t.with("count", count);
    expect_number(t, call, "flag where nothing is active", complete(count), 1);
    expect_number(t, call, "index where nothing is active", index, MPI_UNDEFINED);
    expect_empty(t, call, status);
  }
}

void complete_some(Context& t, bool waits) {
  const char* const call = waits ? "MPI_Waitsome" : "MPI_Testsome";
  RequestList list(t);
  std::array<int, kSize> indices{};
  const auto complete = [&](int count) {
    int outcount = kUnset;
    indices.fill(kUnset);
    list.spoil_statuses();
    if (waits)
      CHECK_MPI(t, MPI_Waitsome(count, list.requests.data(), &outcount, indices.data(),
                                list.statuses.data()));
    if (!waits)
      CHECK_MPI(t, MPI_Testsome(count, list.requests.data(), &outcount, indices.data(),
                                list.statuses.data()));
    return outcount;
  };
  for (const auto batch : {std::initializer_list{3}, {6, 4, 1}}) {
    if (!waits)
      expect_number(t, call, "outcount for receives without a message", complete(kSize), 0);
    for (list.send(batch); list.has_due() && t.outcome().problems.empty();) {
      const int outcount = complete(kSize);
      if (outcount < (waits ? 1 : 0) || outcount > kSize)
        return expect_number(t, call, "outcount", outcount, 1);
      for (int i = 0; i < outcount; ++i) list.expect_completed(call, indices[i], list.statuses[i]);
      list.expect_others_untouched(call);
    }
  }
  if (list.has_due()) return;
  for (const int count : {kSize, 2, 0}) {
    const auto scope = t.with("incount", count);
    expect_number(t, call, "outcount where nothing is active", complete(count), MPI_UNDEFINED);
  }
}

void complete_all(Context& t, bool waits) {
  const char* const call = waits ? "MPI_Waitall" : "MPI_Testall";
  RequestList list(t);
  const auto complete = [&](int count) {
    int flag = kUnset;
    list.spoil_statuses();
    if (waits) return CHECK_MPI(t, MPI_Waitall(count, list.requests.data(), list.statuses.data()));
    return CHECK_MPI(t, MPI_Testall(count, list.requests.data(), &flag, list.statuses.data())) &&
           flag != 0;
  };
  expect_number(t, call, "flag for no requests", complete(0), 1);
  list.send({6, 1, 4});
  for (int turn = 0; turn < 3 && !waits; ++turn) {
    expect_number(t, call, "flag while one receive has no message", complete(kSize), 0);
    list.expect_others_untouched(call);
  }
  list.send({3});
  while (!complete(kSize) && t.outcome().problems.empty()) continue;
  for (int i = 0; i < kSize; ++i) {
    const bool is_active = std::ranges::count(RequestList::kActive, i) > 0;
    const auto scope =
        t.scope(is_active ? "for an active request" : "for a null or inactive request");
    if (is_active) list.expect_completed(call, i, list.statuses[i]);
    if (!is_active) expect_empty(t, call, list.statuses[i]);
  }
  list.expect_others_untouched(call);
}

void look_without_completing(Context& t) {
  const char* const call = "MPI_Request_get_status";
  RequestList list(t);
  const auto look = [&](int i) {
    int flag = kUnset;
    list.spoil_statuses();
    return CHECK_MPI(t, MPI_Request_get_status(list.requests[i], &flag, &list.statuses[i])) &&
           flag != 0;
  };
  for (const int i : {0, RequestList::kInactive}) {
    expect_number(t, call, "flag where nothing is active", look(i), 1);
    expect_empty(t, call, list.statuses[i]);
  }
  for (const int i : RequestList::kActive) {
    expect_number(t, call, "flag for a receive without a message", look(i), 0);
    list.send({i});
    while (!look(i) && t.outcome().problems.empty()) continue;
    const bool is_still_complete = look(i);
    expect_number(t, call, "flag when it is asked again", is_still_complete, 1);
    // Without the flag, the status is undefined.
    if (is_still_complete) expect_status(t, call, list.statuses[i], 0, i, i + 1);
    list.spoil_statuses();
    CHECK_MPI(t, MPI_Wait(&list.requests[i], &list.statuses[i]));
    list.expect_completed("MPI_Wait after MPI_Request_get_status", i, list.statuses[i]);
  }
}

// New in MPI 4.1.
COMMTEST_OPTIONAL(MPI_Request_get_status_all, int(int, MPI_Request*, int*, MPI_Status*));
COMMTEST_OPTIONAL(MPI_Request_get_status_any, int(int, MPI_Request*, int*, int*, MPI_Status*));
COMMTEST_OPTIONAL(MPI_Request_get_status_some, int(int, MPI_Request*, int*, int*, MPI_Status*));

void look_at_lists(Context& t) {
  const char* const all = "MPI_Request_get_status_all";
  const char* const any = "MPI_Request_get_status_any";
  const char* const some = "MPI_Request_get_status_some";
  RequestList list(t);
  MPI_Request* const requests = list.requests.data();
  MPI_Status* const statuses = list.statuses.data();
  std::array<int, kSize> indices{};
  // Each gives the flag or the outcount.
  const auto look = [&](const char* call, int count) {
    int answer = kUnset;
    indices.fill(kUnset);
    list.spoil_statuses();
    if (call == all) CHECK_MPI(t, MPI_Request_get_status_all(count, requests, &answer, statuses));
    if (call == any)
      CHECK_MPI(t, MPI_Request_get_status_any(count, requests, indices.data(), &answer, statuses));
    if (call == some)
      CHECK_MPI(t, MPI_Request_get_status_some(count, requests, &answer, indices.data(), statuses));
    list.expect_others_untouched(call);
    return call == some || answer == kUnset ? answer : static_cast<int>(answer != 0);
  };
  const auto look_until_done = [&](const char* call) {
    int answer = 0;
    while (answer == 0) answer = look(call, kSize);
    return answer;
  };
  for (const char* call : {all, any, some}) {
    expect_number(t, call, "answer for receives without a message", look(call, kSize), 0);
    expect_number(t, call, "answer where nothing is active", look(call, RequestList::kInactive - 1),
                  call == some ? MPI_UNDEFINED : 1);
  }

  const int first = RequestList::kPersistent;
  list.send({first});
  for (const char* call : {any, some}) {
    // What one call has found complete stays so.
    const int answer = call == any ? look_until_done(call) : look(call, kSize);
    expect_number(t, call, "answer for one receive with a message", answer, 1);
    if (answer != 1) continue;
    expect_number(t, call, "index", indices[0], first);
    expect_status(t, call, statuses[0], 0, first, first + 1);
  }
  expect_number(t, all, "answer while some receives have no message", look(all, kSize), 0);

  list.send({6, 1, 3});
  expect_number(t, all, "answer when all have a message", look_until_done(all), 1);
  for (int i = 0; i < kSize; ++i) {
    const bool is_active = std::ranges::count(RequestList::kActive, i) > 0;
    is_active ? expect_status(t, all, statuses[i], 0, i, i + 1) : expect_empty(t, all, statuses[i]);
  }
  const auto active = static_cast<int>(RequestList::kActive.size());
  const int found = look(some, kSize);
  expect_number(t, some, "answer when all have a message", found, active);
  t.check(found != active || std::is_permutation(RequestList::kActive.begin(),
                                                 RequestList::kActive.end(), indices.begin()),
          some, {ProblemKind::wrong_value, "does not name each request once"});
  CHECK_MPI(t, MPI_Waitall(kSize, requests, statuses));
  for (const int i : RequestList::kActive) list.expect_completed("MPI_Waitall", i, statuses[i]);
}

// Libraries keep short lists on the stack, and long ones elsewhere.
void long_lists(Context& t) {
  constexpr int kLength = 300;
  in_pairs(t, [&](const Pair& pair) {
    for (const char* call : {"MPI_Waitall", "MPI_Waitsome", "MPI_Waitany"}) {
      std::vector<Ints> messages(kLength, Ints(1));
      std::vector<MPI_Request> requests(kLength);
      for (int i = 0; i < kLength; ++i) {
        if (pair.sends) messages[i].fill(kLength - 1 - i);
        if (pair.sends)
          SETUP_MPI(t, MPI_Isend(messages[i].data(), 1, MPI_INT, pair.peer, kLength - 1 - i,
                                 pair.comm, &requests[i]));
        if (!pair.sends)
          SETUP_MPI(
              t, MPI_Irecv(messages[i].data(), 1, MPI_INT, pair.peer, i, pair.comm, &requests[i]));
      }
      std::vector<MPI_Status> statuses(kLength, spoilt_status());
      std::vector<int> indices = RankSet::all(kLength).list();
      const std::string_view which = call;
      for (int done = 0, more = 1; done < kLength && more > 0; done += more) {
        if (which.ends_with("all"))
          CHECK_MPI(t, MPI_Waitall(more = kLength, requests.data(), statuses.data()));
        if (which.ends_with("any"))
          CHECK_MPI(t, MPI_Waitany(kLength, requests.data(), &indices[done], &statuses[done]));
        if (which.ends_with("some"))
          CHECK_MPI(t,
                    MPI_Waitsome(kLength, requests.data(), &more, &indices[done], &statuses[done]));
      }
      if (!t.check(RankSet::of(indices) == RankSet::all(kLength), call,
                   {ProblemKind::wrong_value, "does not name each request once"}))
        continue;
      for (int i = 0; i < kLength; ++i) {
        expect_null(t, call, requests[i]);
        if (pair.sends) continue;
        messages[i].expect(t, call, i);
        expect_status(t, call, statuses[i], pair.peer, indices[i], 1);
      }
    }
  });
}

}  // namespace

harness::Cases completion_cases() {
  const char* const source = "Nonblocking Communication";
  return {
      {.id = "p2p.completion.wait",
       .claim =
           "MPI_Wait nulls a request unless it is persistent, and gives an empty status where none "
           "is active.",
       .source = source,
       .run = [](Context& t) { complete_one(t, true); }},
      {.id = "p2p.completion.test",
       .claim = "MPI_Test does the same, and says no until the message is there.",
       .source = source,
       .run = [](Context& t) { complete_one(t, false); }},
      {.id = "p2p.completion.waitany",
       .claim =
           "MPI_Waitany completes one request that can be, and gives MPI_UNDEFINED where none is "
           "active.",
       .source = source,
       .run = [](Context& t) { complete_any(t, true); }},
      {.id = "p2p.completion.testany",
       .claim = "MPI_Testany tells requests that are not complete from those that are not active.",
       .source = source,
       .run = [](Context& t) { complete_any(t, false); }},
      {.id = "p2p.completion.waitsome",
       .claim = "MPI_Waitsome gives the index and the status of each request that it completes.",
       .source = source,
       .run = [](Context& t) { complete_some(t, true); }},
      {.id = "p2p.completion.testsome",
       .claim = "MPI_Testsome gives 0 while requests are pending, and MPI_UNDEFINED where none is "
                "active.",
       .source = source,
       .run = [](Context& t) { complete_some(t, false); }},
      {.id = "p2p.completion.waitall",
       .claim = "MPI_Waitall gives each status in its request's place, and empty ones for null and "
                "inactive requests.",
       .source = source,
       .run = [](Context& t) { complete_all(t, true); }},
      {.id = "p2p.completion.testall",
       .claim = "MPI_Testall changes no request until it can complete all.",
       .source = source,
       .run = [](Context& t) { complete_all(t, false); }},
      {.id = "p2p.completion.get_status",
       .claim = "MPI_Request_get_status describes a request, and leaves it to be completed.",
       .source = source,
       .run = look_without_completing},
      {.id = "p2p.completion.get_statuses",
       .claim = "The forms of MPI_Request_get_status for lists answer as the tests do, and "
                "complete nothing.",
       .source = source,
       .needs = {.symbols = {"MPI_Request_get_status_all", "MPI_Request_get_status_any",
                             "MPI_Request_get_status_some"}},
       .run = look_at_lists},
      {.id = "p2p.completion.long_lists",
       .claim = "Lists of hundreds of requests are completed, each request once.",
       .source = source,
       .needs = {.ranks = 2},
       .run = long_lists},
  };
}

}  // namespace commtest::suites::p2p
