#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "suites/kit/info.hpp"

namespace commtest::suites::win_info {

using namespace kit;

// A hint that the standard defines.
struct Hint {
  std::string key;
  std::string fallback;             // its default
  std::vector<std::string> others;  // values to try, the most telling first
};
using Hints = std::vector<Hint>;

// Those of MPI 4.1. To an older library the newer ones are unknown keys, which it must tolerate.
const Hints& window_hints();
const Hints& communicator_hints();

constexpr const char* kUnknownKey = "commtest_no_such_hint";

// Every hint at its most telling value, or at its default.
Entries all_changed(const Hints& hints);
Entries all_defaults(const Hints& hints);

// Whether two values of a hint mean the same: a list is a set, and blanks around items do not
// count.
bool same_value(const std::string& a, const std::string& b);

// The MPI calls through which one window or communicator takes and tells its hints.
struct HintCalls {
  std::string object;  // for messages: "a window from MPI_Win_create"
  const char* set_name;
  std::function<int(MPI_Info)> set;
  const char* get_name;
  std::function<int(MPI_Info*)> get;
};

// Follows the hints of one window or communicator. Each time it reads them, a standard hint must
// show its default or a value that this object was given.
class HintWatch {
 public:
  // `given` is what the object was made with. `inherited` is what it may also have got.
  HintWatch(harness::Context& t, const Hints& hints, HintCalls calls, const Entries& given,
            const Entries& inherited = {});

  // Collective. The hints that are not in `changes` must stay as they were.
  void change(const Entries& changes);

  // Reads the hints again: `cause` must not have touched them.
  void expect_unchanged(const std::string& cause);

  // Calls get_info. Null if that failed.
  mpi::Info fetch();

  const Entries& reported() const { return reported_; }
  bool reports(const std::string& key, const std::string& value) const;
  std::string subject(const std::string& key) const { return key + " of " + calls_.object; }

  // One check of what get_info shows for this key.
  void check(bool holds, const std::string& key, harness::Symptom symptom) const;

 private:
  Entries read();
  void allow(const Entries& values);
  void check_kept(const Hint& hint, const Entries& before, const std::string& cause);
  void check_changed(const Hint& hint, const Entries& before, const std::string& value);

  harness::Context* t_;
  const Hints* hints_;
  HintCalls calls_;
  std::map<std::string, std::set<std::string>> allowed_;
  Entries reported_;
};

// From MPI 4.0, a hint that the library supports shows its default. `hinted` was given the hint and
// kUnknownKey, `plain` neither: to report the one but not the other is to support it.
void check_default_is_shown(const Hint& hint, const HintWatch& plain, const HintWatch& hinted);

}  // namespace commtest::suites::win_info
