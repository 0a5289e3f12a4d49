#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ranktable/findings.hpp"

namespace commtest::ranktable {

enum class Need { required, optional };

// Inclusive bounds of a number, of a text's bytes or of an array's length.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = std::numeric_limits<std::uint32_t>::max();

  bool holds(std::int64_t value) const { return low <= value && value <= high; }
};

constexpr Range kNotEmpty{1};
constexpr Range kServerIdBytes{1, 64};
constexpr Range kPorts{1, 65535};

// Reads fields as HCCL does, reports what HCCL would refuse, and goes on. Where the meaning is
// plain all the same, as for a number written for a string, it yields the value and rewrites the
// field, so that the document becomes the table's clean form. A value out of range is yielded too.
class Fields {
 public:
  enum class Numbers { quoted, bare };

  Fields(Findings& findings, Numbers numbers, Severity refusal = Severity::error)
      : findings_(&findings), numbers_(numbers), refusal_(refusal) {}

  // For fields that HCCL reads only on some machines.
  Fields refusing_with(Severity refusal) const { return {*findings_, numbers_, refusal}; }

  Findings& findings() const { return *findings_; }
  void refuse(std::string_view kind, const Entry& entry, std::string_view key,
              std::string_view cause, std::string mend) const;

  std::optional<std::string> text(const Entry& entry, const char* key, Need need,
                                  Range bytes = {}) const;
  std::optional<std::string> choice(const Entry& entry, const char* key, Need need,
                                    std::initializer_list<std::string_view> choices) const;
  std::optional<std::int64_t> number(const Entry& entry, const char* key, Need need,
                                     Range range = {}) const;
  std::optional<std::int64_t> port(const Entry& entry, const char* key) const;

  // A number that must equal the `actual` count of `things`.
  void count(const Entry& entry, const char* key, Need need, std::size_t actual,
             std::string_view things) const;

  // One IP address. Yields nothing unless it is valid.
  std::optional<std::string> address(const Entry& entry, const char* key, Need need) const;

  // Device addresses with commas between them; none if absent or empty, nothing if one is invalid.
  std::optional<std::vector<std::string>> addresses(const Entry& entry, const char* key,
                                                    Need need) const;

  std::optional<Entry> object(const Entry& entry, const char* key) const;
  std::vector<Entry> objects(const Entry& entry, const char* key, Need need, Range length) const;

  // An array of texts, each as an entry of its own.
  std::vector<Entry> texts(const Entry& entry, const char* key, Need need, Range length) const;

 private:
  Json* find(const Entry& entry, const char* key, Need need) const;
  std::vector<Entry> elements(const Entry& entry, const char* key, Need need, Range length,
                              Json::value_t type) const;
  std::optional<std::int64_t> quoted_number(const Entry& entry, const char* key, Json& value) const;
  std::optional<std::int64_t> bare_number(const Entry& entry, const char* key, Json& value) const;

  Findings* findings_;
  Numbers numbers_;
  Severity refusal_;
};

// Whether `key` holds an array of which objects() yields every element, and at least one.
bool holds_only_objects(const Entry& entry, const char* key);

// A key of the entry that differs from `key` only in case and separators.
std::optional<std::string> misspelling(const Entry& entry, std::string_view key);

}  // namespace commtest::ranktable
