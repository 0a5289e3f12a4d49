#include "core/ranktable/address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>
#include "core/support/text.hpp"

namespace commtest::ranktable {
namespace {

bool is_host_label(std::string_view label) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  return !label.empty() && label.size() <= 63 && label.front() != '-' && label.back() != '-' &&
         std::ranges::all_of(label, allowed);
}

}  // namespace

bool Address::is_loopback() const {
  return v6 ? bytes == std::string(15, '\0') + '\1' : bytes.front() == 127;
}

bool Address::is_unspecified() const { return bytes.find_first_not_of('\0') == std::string::npos; }

std::optional<Address> parse_address(std::string_view text) {
  const std::string bare(text.substr(0, text.find('%')));
  if (bare.find('\0') != std::string::npos) return std::nullopt;
  const bool v6 = std::ranges::count(bare, ':') >= 2;
  Address address{v6, std::string(v6 ? sizeof(in6_addr) : sizeof(in_addr), '\0')};
  if (inet_pton(v6 ? AF_INET6 : AF_INET, bare.c_str(), address.bytes.data()) != 1) {
    return std::nullopt;
  }
  return address;
}

bool is_loopback(std::string_view name_or_address) {
  if (const auto address = parse_address(name_or_address)) return address->is_loopback();
  return lower_case(name_or_address.substr(0, name_or_address.find('.'))) == "localhost";
}

bool is_plain_host(std::string_view name_or_address) {
  std::string_view rest = name_or_address;
  if (const auto address = parse_address(rest)) {
    return !address->is_unspecified() && rest.find('%') == std::string_view::npos;
  }
  for (auto dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    if (!is_host_label(rest.substr(0, dot))) return false;
    rest.remove_prefix(dot + 1);
  }
  // Resolvers take "0" and "10.1" for addresses.
  return is_host_label(rest) && rest.find_first_not_of("0123456789") != std::string_view::npos;
}

}  // namespace commtest::ranktable
