#pragma once

#include <mpi.h>

#include <functional>
#include <string_view>
#include <vector>

#include "core/harness/case.hpp"
#include "core/mpi/checks.hpp"

// What the cases on the rules of this chapter share.
namespace commtest::suites::p2p {

using harness::Context;

// Counts of MPI_INT.
constexpr int kEager = 3;
constexpr int kRendezvous = 40000;

// Two ranks, and a communicator that nothing else uses.
struct Pair {
  MPI_Comm comm;
  int peer;
  bool sends;
  MPI_Comm signals;

  // These order the two ranks, outside `comm` and unseen by any layer.
  void signal() const;
  void await() const;
  bool is_signalled_within(double seconds) const;  // await() still has to take the signal
  void meet() const;
};

// Collective over the world. Each rank is paired with a near one, and then with a far one.
void in_pairs(Context& t, const std::function<void(const Pair&)>& body);

int largest_tag(Context& t);

// A vector of ints between guards.
class Ints {
 public:
  static constexpr int kBlank = -7;

  explicit Ints(int count);  // blank
  Ints(int count, int serial) : Ints(count) { fill(serial); }

  int* data() { return values_.data() + kGuard; }
  int count() const { return static_cast<int>(values_.size()) - 2 * kGuard; }
  void fill(int serial);

  // One check each: it holds the first `length` values of that message, or all, and nothing else.
  bool expect(Context& t, std::string_view subject, int serial, int length = -1) const;
  bool expect_blank(Context& t, std::string_view subject) const { return expect(t, subject, 0, 0); }
  void expect_guards(Context& t, std::string_view subject) const;

 private:
  static constexpr int kGuard = 64;
  std::vector<int> values_;
};

// One that no call has written, so that a field that is left out shows.
MPI_Status spoilt_status();

void expect_status(Context& t, std::string_view subject, const MPI_Status& status, int source,
                   int tag, int count);
inline void expect_empty(Context& t, std::string_view subject, const MPI_Status& status) {
  expect_status(t, subject, status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

void expect_null(Context& t, std::string_view subject, MPI_Request request, bool is_null = true);

// How long a rank gives a library to do what it must not. A slow machine can hide a defect so, but
// never make one up.
constexpr double kSecondsToErr = 0.002;

// Whether the request completes in that time.
bool completes_soon(Context& t, MPI_Request& request);

}  // namespace commtest::suites::p2p
