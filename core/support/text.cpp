#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <sstream>
#include <utility>

#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"

namespace commtest {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i - 1]));
      const std::size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

std::string shell_word(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,:/@%").find(letter) != std::string::npos;
  });
  if (plain) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

bool glob_matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any(const std::string& text, std::initializer_list<const char*> globs) {
  return std::ranges::any_of(globs, [&](const char* glob) { return glob_matches(glob, text); });
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices,
                    std::string_view hint) {
  const auto distance = [&](const std::string& choice) { return edit_distance(word, choice); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::max<std::size_t>(2, word.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  if (!hint.empty()) return std::string(hint);
  return fmt::format("the choices are {}", fmt::join(choices, ", "));
}

std::vector<std::string> split_at(char separator, const std::string& text) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const auto& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter == '\\' && quote != '\'' && i + 1 < line.size() ? line[++i] : letter;
    }
  }
  if (quote != 0) throw UsageError(fmt::format("a {} is never closed in: {}", quote, line));
  return words;
}

std::string printable(std::string_view text) {
  std::string clean(text);
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) {
    clean = Json::parse(dump_json(clean)).get<std::string>();
    // U+FFFE and U+FFFF are valid UTF-8 but not XML.
    for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
      for (auto at = clean.find(banned); at != std::string::npos; at = clean.find(banned, at)) {
        clean[at + 2] = '\xBD';
      }
    }
    // Terminals obey U+0080 to U+009F as they do escapes. These become U+00BF.
    for (auto at = clean.find('\xC2'); at != std::string::npos; at = clean.find('\xC2', at + 1)) {
      if (static_cast<unsigned char>(clean[at + 1]) < 0xA0) clean[at + 1] = '\xBF';
    }
  }
  std::ranges::replace_if(
      clean,
      [](unsigned char byte) {
        return (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7f;
      },
      '?');
  return clean;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::vector<std::string> wrapped(const std::string& text, std::size_t width) {
  std::vector<std::string> lines = {""};
  for (const std::string& word : split_at(' ', text)) {
    if (!lines.back().empty() && lines.back().size() + word.size() >= width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return lines;
}

bool is_stack_frame(const std::string& line) {
  return matches_any(line, {R"(*(*)\[0x*\])", R"(*(*) \[0x*\])"});
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<unsigned char>(letter));
  return lower;
}

std::string some_names(const std::vector<std::string>& names) {
  constexpr std::ptrdiff_t kNamesShown = 8;
  const std::ptrdiff_t shown = std::min(std::ssize(names), kNamesShown);
  std::string text = fmt::format("{}", fmt::join(names.begin(), names.begin() + shown, ", "));
  if (std::ssize(names) > shown) text += fmt::format(" and {} more", std::ssize(names) - shown);
  return text;
}

std::string size_text(double bytes) {
  for (const char* unit : {"B", "KiB", "MiB"}) {
    if (bytes < 1024) return fmt::format("{:.4g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.4g} GiB", bytes);
}

std::string span_of_time(double seconds) {
  const auto two = [](long many, const char* unit, const char* sixtieth) {
    return fmt::format("{} {}{}", many / 60, unit,
                       many % 60 == 0 ? "" : fmt::format(" {} {}", many % 60, sixtieth));
  };
  const auto whole = static_cast<long>(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  return whole < 3600 ? two(whole, "min", "s") : two(whole / 60, "h", "min");
}

std::string counted(long long count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::string> between(std::string_view head, const std::string& text,
                                   std::string_view tail) {
  if (text.size() <= head.size() + tail.size() || !text.starts_with(head) || !text.ends_with(tail))
    return std::nullopt;
  return text.substr(head.size(), text.size() - head.size() - tail.size());
}

}  // namespace commtest
