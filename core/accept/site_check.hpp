#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/regex.hpp"

// One of the site's own programs, which a policy wants run on every host.
namespace commtest::accept {

struct SiteCheck {
  std::string name;
  std::vector<std::string> command;
  std::string figure;  // a regular expression for lines of its output; empty if none counts
  bool is_higher_better = true;
  double tolerance = 1.4;  // how many times worse than its peers a host may be
  std::optional<double> limit;
  double timeout_seconds = 600;

  bool is_worse(double value, double than, double times = 1) const {
    return is_higher_better ? value * times < than : value > than * times;
  }
};

// On one host.
struct CheckResult {
  std::string failure;  // "exited with status 3"; empty if it passed
  std::string output;   // the end of it, after a failure
  std::optional<double> figure;
  std::optional<double> peers;  // what the figure is held against
  int runs = 1;
};

// Takes a check's output piece by piece, and keeps only its worst figure and its end.
class CheckOutput {
 public:
  explicit CheckOutput(const SiteCheck& check);

  void add(std::string_view piece);
  // `failure` says how the program failed, if it did.
  CheckResult close(std::string failure);

 private:
  void end_line();

  const SiteCheck& check_;
  std::optional<Regex> pattern_;
  std::string line_;
  CheckResult result_;
};

COMMTEST_DECLARE_JSON(SiteCheck);
COMMTEST_DECLARE_JSON(CheckResult);

}  // namespace commtest::accept
