#include "core/accept/site_check.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "core/support/json_struct.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

constexpr std::size_t kMostLineBytes = 4096;
constexpr std::size_t kOutputBytesKept = 1000;

}  // namespace

CheckOutput::CheckOutput(const SiteCheck& check) : check_(check) {
  if (!check.figure.empty()) pattern_.emplace(check.figure);
}

void CheckOutput::add(std::string_view piece) {
  std::string& tail = result_.output.append(piece);
  tail.erase(0, tail.size() - std::min(tail.size(), kOutputBytesKept));
  if (!pattern_) return;
  for (const char letter : piece) {
    if (letter == '\n' || letter == '\r' || letter == '\0') {
      end_line();
    } else if (line_.size() < kMostLineBytes) {
      line_ += letter;
    }
  }
}

void CheckOutput::end_line() {
  const std::string line = std::exchange(line_, {});
  const std::optional<std::string> text = pattern_ ? pattern_->first_group_in(line) : std::nullopt;
  if (!text) return;
  char* end = nullptr;
  const double value = std::strtod(text->c_str(), &end);
  if (text->empty() || *end != '\0' || !std::isfinite(value)) {
    result_.failure =
        fmt::format("printed the figure \"{:.40}\", which is no number", one_line(*text));
  } else if (!result_.figure || check_.is_worse(value, *result_.figure)) {
    result_.figure = value;
  }
}

CheckResult CheckOutput::close(std::string failure) {
  end_line();
  if (!failure.empty()) result_.failure = std::move(failure);
  if (result_.failure.empty() && pattern_ && !result_.figure)
    result_.failure = "printed no line that matches the policy's figure";
  if (!result_.failure.empty()) result_.figure.reset();
  result_.output = result_.failure.empty() ? "" : printable(result_.output);
  result_.output.erase(result_.output.find_last_not_of(" \t\n") + 1);
  return result_;
}

COMMTEST_JSON_STRUCT(SiteCheck, name, command, figure, is_higher_better, tolerance, limit,
                     timeout_seconds)
COMMTEST_JSON_STRUCT(CheckResult, failure, output, figure, peers, runs)

}  // namespace commtest::accept
