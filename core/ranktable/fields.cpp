#include "core/ranktable/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "core/ranktable/address.hpp"

namespace commtest::ranktable {
namespace {

constexpr std::string_view kConvertMends = "; `commtest ranktable convert` does that";

bool same_letters(std::string_view left, std::string_view right) {
  const auto next = [](std::string_view& text) {
    while (!text.empty() && (text[0] == '_' || text[0] == '-' || text[0] == ' ')) {
      text.remove_prefix(1);
    }
    if (text.empty()) return -1;
    const int letter = std::tolower(static_cast<unsigned char>(text[0]));
    text.remove_prefix(1);
    return letter;
  };
  for (int letter = next(left); letter == next(right); letter = next(left)) {
    if (letter == -1) return true;
  }
  return false;
}

std::string bounds(Range range) {
  if (range.low == range.high) return fmt::format("exactly {}", range.low);
  if (range.high == Range().high) return fmt::format("at least {}", range.low);
  return fmt::format("{} to {}", range.low, range.high);
}

// Saturates far outside every Range.
std::int64_t truncated(const Json& number) {
  return static_cast<std::int64_t>(std::clamp(number.get<double>(), -1e15, 1e15));
}

bool is_whole(const Json& number) {
  return std::trunc(number.get<double>()) == number.get<double>();
}

struct LeadingNumber {
  std::int64_t value;
  bool text_follows;
};

// By the rules of strtoull, which HCCL uses.
std::optional<LeadingNumber> leading_number(const std::string& text) {
  char* end = nullptr;
  const std::int64_t value = std::strtoll(text.c_str(), &end, 10);
  if (end == text.c_str()) return std::nullopt;
  return LeadingNumber{value, text.find_first_not_of(' ', end - text.c_str()) != std::string::npos};
}

}  // namespace

bool holds_only_objects(const Entry& entry, const char* key) {
  const auto list = entry.json->find(key);
  return list != entry.json->end() && list->is_array() && !list->empty() &&
         std::all_of(list->begin(), list->end(), [](const Json& one) { return one.is_object(); });
}

std::optional<std::string> misspelling(const Entry& entry, std::string_view key) {
  for (const auto& member : entry.json->get_ref<const Json::object_t&>()) {
    if (same_letters(member.first, key)) return member.first;
  }
  return std::nullopt;
}

void Fields::refuse(std::string_view kind, const Entry& entry, std::string_view key,
                    std::string_view cause, std::string mend) const {
  findings_->add({refusal_, kind, std::move(mend)}, entry, key, cause);
}

Json* Fields::find(const Entry& entry, const char* key, Need need) const {
  auto& members = entry.json->get_ref<Json::object_t&>();
  if (const auto found = members.find(std::string_view(key)); found != members.end()) {
    return &found->second;
  }
  const auto near = misspelling(entry, key);
  if (need == Need::required) {
    refuse("missing-key", entry, key,
           near ? fmt::format("missing; {} is another key", excerpt(*near)) : "missing",
           fmt::format(R"(add "{}", spelt just so)", key));
  } else if (near) {
    findings_->add({Severity::warning, "ignored", fmt::format(R"(spell it "{}")", key)}, entry,
                   *near, "HCCL ignores this key");
  }
  return nullptr;
}

std::optional<std::string> Fields::text(const Entry& entry, const char* key, Need need,
                                        Range bytes) const {
  Json* value = find(entry, key, need);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string()) {
    const bool plain = value->is_number() || value->is_boolean();
    refuse("wrong-type", entry, key, fmt::format("must be a string, not {}", value->type_name()),
           plain ? fmt::format("put it in quotes{}", kConvertMends) : "write a string");
    if (!plain) return std::nullopt;
    *value = value->dump();
  }
  const auto& text = value->get_ref<const std::string&>();
  if (!bytes.holds(text.size())) {
    refuse("bad-value", entry, key, fmt::format("has {} bytes", text.size()),
           fmt::format("write {} bytes", bounds(bytes)));
  }
  return text;
}

std::optional<std::string> Fields::choice(const Entry& entry, const char* key, Need need,
                                          std::initializer_list<std::string_view> choices) const {
  auto word = text(entry, key, need);
  if (!word || std::ranges::find(choices, *word) != choices.end()) return word;
  refuse("bad-value", entry, key, "is not a value that HCCL knows",
         fmt::format(R"(write "{}", in just that case)",
                     fmt::join(choices.begin(), choices.end(), R"(" or ")")));
  return std::nullopt;
}

std::optional<std::int64_t> Fields::quoted_number(const Entry& entry, const char* key,
                                                  Json& value) const {
  if (value.is_number() && is_whole(value)) {
    refuse("wrong-type", entry, key, "must be a string in this layout, not a number",
           fmt::format("put it in quotes{}", kConvertMends));
    const std::int64_t number = truncated(value);
    value = std::to_string(number);
    return number;
  }
  const auto number =
      value.is_string() ? leading_number(value.get_ref<const std::string&>()) : std::nullopt;
  if (!number) {
    refuse(value.is_string() ? "bad-value" : "wrong-type", entry, key, "is not a whole number",
           "write decimal digits in quotes");
    return std::nullopt;
  }
  if (number->text_follows) {
    findings_->add({Severity::warning, "partial-number", "write only decimal digits"}, entry, key,
                   fmt::format("HCCL reads this as {}", number->value));
  }
  return number->value;
}

std::optional<std::int64_t> Fields::bare_number(const Entry& entry, const char* key,
                                                Json& value) const {
  if (value.is_number()) {
    if (!is_whole(value)) {
      findings_->add({Severity::warning, "partial-number", "write a whole number"}, entry, key,
                     fmt::format("HCCL reads this as {}", truncated(value)));
    }
    return truncated(value);
  }
  const auto number =
      value.is_string() ? leading_number(value.get_ref<const std::string&>()) : std::nullopt;
  const bool plain = number && !number->text_follows;
  refuse("wrong-type", entry, key,
         fmt::format("must be a number in this layout, not {}", value.type_name()),
         plain ? fmt::format("take the quotes off{}", kConvertMends) : "write a whole number");
  if (!plain) return std::nullopt;
  value = number->value;
  return number->value;
}

std::optional<std::int64_t> Fields::number(const Entry& entry, const char* key, Need need,
                                           Range range) const {
  Json* value = find(entry, key, need);
  if (value == nullptr) return std::nullopt;
  const auto number = numbers_ == Numbers::quoted ? quoted_number(entry, key, *value)
                                                  : bare_number(entry, key, *value);
  if (!number || range.holds(*number)) return number;
  refuse("bad-value", entry, key, "is out of range",
         fmt::format("write a number from {} to {}", range.low, range.high));
  return Range{0, std::numeric_limits<int>::max()}.holds(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> Fields::port(const Entry& entry, const char* key) const {
  const auto port = number(entry, key, Need::optional, kPorts);
  if (port && Range{1, 1023}.holds(*port)) {
    findings_->add({Severity::warning, "reserved-port", "choose a port from 1024 to 65535"}, entry,
                   key, "ports below 1024 are reserved for the system");
  }
  return port;
}

void Fields::count(const Entry& entry, const char* key, Need need, std::size_t actual,
                   std::string_view things) const {
  const auto stated = number(entry, key, need);
  if (!stated || *stated == static_cast<std::int64_t>(actual)) return;
  refuse("count-mismatch", entry, key, fmt::format("the number of {} is {}", things, actual),
         fmt::format("correct the count, or the list of {}", things));
}

std::optional<std::string> Fields::address(const Entry& entry, const char* key, Need need) const {
  auto word = text(entry, key, need);
  if (!word || parse_address(*word)) return word;
  refuse("bad-address", entry, key, "is not an IP address",
         "write an IPv4 or IPv6 address, with no name, space or mask");
  return std::nullopt;
}

std::optional<std::vector<std::string>> Fields::addresses(const Entry& entry, const char* key,
                                                          Need need) const {
  std::vector<std::string> list;
  const auto words = text(entry, key, need);
  if (!words) {
    if (need == Need::required || entry.json->contains(key)) return std::nullopt;
    return list;
  }
  for (std::size_t start = 0; !words->empty() && start <= words->size();) {
    list.push_back(words->substr(start, words->find(',', start) - start));
    start += list.back().size() + 1;
    const auto address = parse_address(list.back());
    if (address && !address->is_unspecified()) continue;
    refuse("bad-address", entry, key, address ? "stands for no address" : "is not an IP address",
           "write the address of the device's own NIC, as `hccn_tool -i N -ip -g` prints it, with "
           "no name, space or mask");
    return std::nullopt;
  }
  return list;
}

std::optional<Entry> Fields::object(const Entry& entry, const char* key) const {
  Json* value = find(entry, key, Need::optional);
  if (value == nullptr) return std::nullopt;
  if (value->is_object()) return Entry{value, fmt::format("{}/{}", entry.pointer, key)};
  refuse("wrong-type", entry, key, fmt::format("must be an object, not {}", value->type_name()),
         "write an object");
  return std::nullopt;
}

std::vector<Entry> Fields::elements(const Entry& entry, const char* key, Need need, Range length,
                                    Json::value_t type) const {
  std::vector<Entry> entries;
  Json* list = find(entry, key, need);
  if (list == nullptr) return entries;
  if (!list->is_array()) {
    refuse("wrong-type", entry, key, fmt::format("must be an array, not {}", list->type_name()),
           "write an array, even for one entry");
    return entries;
  }
  if (!length.holds(list->size())) {
    refuse("bad-value", entry, key, list->empty() ? "is empty" : "has too many entries",
           fmt::format("list {}", bounds(length)));
  }
  for (std::size_t i = 0; i < list->size(); ++i) {
    Entry element{&(*list)[i], fmt::format("{}/{}/{}", entry.pointer, key, i)};
    if (element.json->type() == type) {
      entries.push_back(std::move(element));
    } else {
      refuse("wrong-type", element, "", fmt::format("must not be {}", element.json->type_name()),
             fmt::format("list only {}s in {}", Json(type).type_name(), key));
    }
  }
  return entries;
}

std::vector<Entry> Fields::objects(const Entry& entry, const char* key, Need need,
                                   Range length) const {
  return elements(entry, key, need, length, Json::value_t::object);
}

std::vector<Entry> Fields::texts(const Entry& entry, const char* key, Need need,
                                 Range length) const {
  return elements(entry, key, need, length, Json::value_t::string);
}

}  // namespace commtest::ranktable
