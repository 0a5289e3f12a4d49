#include "core/support/regex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace commtest {
namespace {

constexpr double kMostLength = 2000;  // with its repetitions written out
constexpr double kMostCost = 10 * kMostLength * kMostLength;

// Where the bracket expression that begins at `open` ends.
std::size_t end_of_brackets(const std::string& source, std::size_t open) {
  std::size_t at = open + (source.compare(open, 2, "[^") == 0 ? 2 : 1);
  for (bool is_first = true; at < source.size() && (is_first || source[at] != ']'); ++at) {
    is_first = false;
    if (source[at] == '[' && std::string_view(":.=").find(source[at + 1]) != std::string::npos)
      at = std::min(source.find(std::string{source[at + 1], ']'}, at + 2), source.size()) + 1;
  }
  return at;
}

double written_out_length(const std::string& source) {
  std::vector<double> groups = {0};
  double last = 0;  // the length of what a repetition would apply to
  for (std::size_t at = 0; at < source.size() && groups.back() <= kMostLength; ++at) {
    const char letter = source[at];
    if (letter == '(') {
      groups.push_back(last = 0);
    } else if (letter == ')' && groups.size() > 1) {
      last = groups.back() + 1;
      groups.pop_back();
      groups.back() += last;
    } else if (letter == '*' || letter == '?') {
      ++last;
      ++groups.back();
    } else if (letter == '+' || letter == '{') {
      double times = 2;
      if (letter == '{') {
        const std::size_t close = std::min(source.find('}', at), source.size());
        const std::size_t comma = std::min(source.find(',', at), close);
        const auto number_after = [&](std::size_t mark) {
          return mark < close ? static_cast<double>(std::strtoul(&source[mark + 1], nullptr, 10))
                              : 0.0;
        };
        times = std::max(number_after(at) + 1, number_after(comma));
        at = close;
      }
      groups.back() += last * (times - 1);
      last *= times;
    } else {
      at = letter == '[' ? end_of_brackets(source, at) : letter == '\\' ? at + 1 : at;
      groups.back() += last = 1;
    }
  }
  return std::ranges::max(groups);
}

}  // namespace

Regex::Regex(const std::string& source) {
  auto regex = std::make_unique<regex_t>();
  if (const int code = regcomp(regex.get(), source.c_str(), REG_EXTENDED)) {
    std::array<char, 200> cause{};
    regerror(code, regex.get(), cause.data(), cause.size());
    throw std::invalid_argument(cause.data());
  }
  compiled_.reset(regex.release(), [](regex_t* done) {
    regfree(done);
    delete done;
  });
}

// POSIX takes the leftmost match, and of those the longest.
bool Regex::matches(const std::string& text, Extent extent) const {
  regmatch_t match{};
  return regexec(compiled_.get(), text.c_str(), 1, &match, 0) == 0 &&
         (extent == Extent::anywhere || (match.rm_so == 0 && match.rm_eo == std::ssize(text)));
}

std::optional<std::string> Regex::first_group_in(const std::string& text) const {
  std::array<regmatch_t, 2> found{};
  if (regexec(compiled_.get(), text.c_str(), found.size(), found.data(), 0) != 0 ||
      found[1].rm_so < 0) {
    return std::nullopt;
  }
  return text.substr(found[1].rm_so, found[1].rm_eo - found[1].rm_so);
}

Regex RegexReader::read(JsonFields& fields, const char* key) {
  const auto source = fields.required<std::string>(key);
  if (source.empty()) throw fields.error(key, "this must not be empty");
  const double length = std::max(written_out_length(source), static_cast<double>(source.size()));
  if (length > kMostLength) {
    throw fields.error(
        key, fmt::format("longer than {} bytes with its repetitions written out", kMostLength));
  }
  cost_ += length * length;
  if (cost_ > kMostCost)
    throw fields.error(key, "the regular expressions of this file are too long, taken together");
  try {
    return Regex(source);
  } catch (const std::invalid_argument& cause) {
    throw fields.error(key, fmt::format("not a regular expression: {}", cause.what()));
  }
}

std::function<bool(const std::string&)> RegexReader::read(JsonFields& fields, const char* key,
                                                          Extent extent) {
  return [regex = read(fields, key), extent](const std::string& text) {
    return regex.matches(text, extent);
  };
}

}  // namespace commtest
