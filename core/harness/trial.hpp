#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/harness/problem.hpp"

// A trial is one test of a case's claim: the unit of running, failing and excusing. A case that
// declares none is one trial as a whole.
namespace commtest::harness {

// Where in its trial a problem arose.
enum class TrialStep { set_up, call, start, wait, check, clean_up, finalize };

const char* name(TrialStep step);  // "set-up"
std::vector<std::string> step_names();

// The argument that says which start of a persistent request a problem arose in or after, from 1.
constexpr const char* kStart = "start";

struct Argument {
  template <class T>
    requires std::integral<T> || std::is_enum_v<T>
  Argument(const char* its_name, T number)
      : name(its_name), value(static_cast<std::int64_t>(number)) {}
  Argument(const char* its_name, std::string text) : name(its_name), value(std::move(text)) {}

  const char* name;
  std::variant<std::int64_t, std::string> value;
};
using ArgumentList = std::vector<Argument>;

Arguments as_texts(const ArgumentList& list);

// It is the same on all ranks that take part, and in every run with the same seed.
struct TrialKey {
  std::string function;
  ArgumentList arguments;  // what records pin, and reports show
  ArgumentList stored;     // what its suite needs to make the same calls again: Problem::trial
  std::string title;       // "MPI_SUM on MPI_INT", to come before the arguments in a message
};

// Which of its case's trials one is. Each set of ranks counts its own, so that groups can work side
// by side.
struct TrialPlace {
  std::string group;            // the ranks that take part
  std::int64_t index = 0;       // among the group's trials, from 1; 0 for no trial
  std::int64_t first_open = 0;  // those from here on were in flight beside it
  int ranks = 0;                // how many the group has
  std::int64_t nth = 0;         // among those of its function that belong to this job
};

// What earlier jobs left of a case.
struct Progress {
  std::vector<TrialPlace> lost;  // the trials that ended those jobs
  // Functions whose other trials are not to run, each with the id of the defect that blocks them,
  // or with none if they count as not reached. kEveryFunction stands for all.
  std::map<std::string, std::string> given_up;
  bool is_traced = false;  // ranks announce each trial, since one ended a job without a word

  static constexpr const char* kEveryFunction = "*";
};

struct TrialCounts {
  std::int64_t run = 0;
  std::int64_t blocked = 0;
  std::int64_t not_reached = 0;

  void add(const TrialCounts& more);
  std::int64_t total() const { return run + blocked + not_reached; }
};

COMMTEST_DECLARE_JSON(Progress);
COMMTEST_DECLARE_JSON(TrialCounts);

// A rank tells where it is by a label, which a signal handler can send as it is: the text of the
// call, and then fields. The fields of a trial are written before it starts.
constexpr std::size_t kMostLabelBytes = 2000;
constexpr char kLabelSeparator = '\x1f';

// Writes as many whole fields as fit, and a NUL. `stored` comes all or not at all.
void write_trial_fields(std::span<char> to, const TrialKey& key, const TrialPlace& place);

// Allocates nothing. Returns what it wrote.
std::string_view write_label(std::span<char> to, const char* call, const char* trial_fields,
                             TrialStep step, int start);

// What a label says.
struct Position {
  std::string text;  // "MPI_Bcast with count=3, root=0"
  Call call;
  TrialPlace place;
};

Position read_label(std::string_view label);

}  // namespace commtest::harness
