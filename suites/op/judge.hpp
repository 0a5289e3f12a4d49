#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/harness/context.hpp"
#include "suites/kit/buffer.hpp"
#include "suites/op/diagnosis.hpp"

namespace commtest::suites::op {

using ShownArguments = std::vector<std::pair<std::string, std::string>>;  // by MPI name, in order

// One call under judgement.
struct Invocation {
  std::string_view function;
  Kernel kernel;
  std::function<ShownArguments()> arguments;  // the others; only asked for when something is wrong
  bool one_sided = false;
};

// Checks what calls left in their buffers, and words each problem so that one defect is one line.
// A wrong result that MPI_Reduce_local gives too has the subject "MPI_MIN on MPI_OFFSET", whichever
// call showed it. Any other has "MPI_Scan with MPI_MIN on MPI_OFFSET". One-sided calls share their
// code and go by the bits alone: "accumulating with MPI_MIN on signed 64-bit integers".
class Judge {
 public:
  explicit Judge(harness::Context& t) : t_(t) {}

  void fail(const Invocation& invocation, harness::Symptom symptom);
  void check(const Invocation& invocation, bool holds, ProblemKind kind, std::string_view text);

  // `name` is the argument's, as in "recvbuf". Each of these checks the guards too.
  void holds_result(const Invocation& invocation, std::string_view name, const Buffer& buffer,
                    const Expected& expected);
  void still_holds(const Invocation& invocation, std::string_view name, const Buffer& buffer,
                   const Tile& tile, std::int64_t phase);
  void still_blank(const Invocation& invocation, std::string_view name, const Buffer& buffer);
  void guards_intact(const Invocation& invocation, std::string_view name, const Buffer& buffer);

 private:
  bool wrong_in_reduce_local(Kernel kernel);
  std::string subject(const Invocation& invocation, const std::string& symptom);

  harness::Context& t_;
  std::map<Kernel, bool> wrong_locally_;
  std::map<std::string, std::set<Kernel>> named_;  // by function and symptom
};

}  // namespace commtest::suites::op
