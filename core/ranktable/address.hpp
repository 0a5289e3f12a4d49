#pragma once

#include <optional>
#include <string>
#include <string_view>

// Addresses and host names as text. Nothing here looks one up.
namespace commtest::ranktable {

struct Address {
  bool v6 = false;
  std::string bytes;  // in network order

  bool is_loopback() const;
  bool is_unspecified() const;  // 0.0.0.0 or ::
  bool operator==(const Address&) const = default;
};

// As HCCL reads one: a "%interface" suffix is cut off, and inet_pton decides.
std::optional<Address> parse_address(std::string_view text);

// A loopback address or "localhost": it names whichever host reads it.
bool is_loopback(std::string_view name_or_address);

// Whether a launcher's host file can hold it as one word that means only a host.
bool is_plain_host(std::string_view name_or_address);

}  // namespace commtest::ranktable
