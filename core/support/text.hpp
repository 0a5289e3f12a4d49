#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace commtest {

bool glob_matches(const std::string& pattern, const std::string& text);
bool matches_any(const std::string& text, std::initializer_list<const char*> globs);

// "did you mean "x"?" for a near miss, otherwise the hint, or without one the list of choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices,
                    std::string_view hint = "");

// The pieces between separators. One at the very end begins no further piece.
std::vector<std::string> split_at(char separator, const std::string& text);

// A command line that a POSIX shell splits back into exactly these words. For display only.
std::string shell_line(const std::vector<std::string>& words);

// The reverse: splits at blanks, and honours quotes and backslashes. Nothing is expanded.
// Throws UsageError for a quote that is never closed.
std::vector<std::string> split_words(std::string_view line);

// Valid UTF-8 with no control characters but newline and tab: fit for terminals and XML.
std::string printable(std::string_view text);

// That of printable(), with a blank for each line break and tab.
std::string one_line(std::string_view text);

std::string first_line(const std::string& text);

// Broken at blanks into lines of at most `width` bytes, where its words allow.
std::vector<std::string> wrapped(const std::string& text, std::size_t width);

// A line of backtrace(3), which ends in an address.
bool is_stack_frame(const std::string& line);

// Of ASCII letters.
std::string lower_case(std::string_view text);

// "1 rank", "2 ranks".
std::string counted(long long count, std::string_view noun);

// "a, b, c", or the first few "and 90 more".
std::string some_names(const std::vector<std::string>& names);

// "4 KiB".
std::string size_text(double bytes);

// "45 s", "4 min 10 s", "2 h 5 min".
std::string span_of_time(double seconds);

// None unless `text` starts with `head`, ends with `tail`, and has more.
std::optional<std::string> between(std::string_view head, const std::string& text,
                                   std::string_view tail);

}  // namespace commtest
