#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"

// How the report of `commtest accept` reads, for the console and the page alike.
namespace commtest::report {

constexpr const char* kAcceptance = "acceptance";  // its key in Report::extra

// Kinds of findings.
constexpr const char* kFailedHost = "failed-host";
constexpr const char* kUnreachableHost = "unreachable-host";
constexpr const char* kLossyHost = "lossy-host";
constexpr const char* kWrongNetwork = "wrong-network";
constexpr const char* kSlowNetwork = "slow-network";
constexpr const char* kThinUplink = "thin-uplink";
constexpr const char* kWrongResult = "wrong-result";

// Keys of Finding::extra.
constexpr const char* kTicket = "ticket";
constexpr const char* kTicketCommand = "rerun";

bool is_acceptance(const Report& report);

// Whether the finding is a reason to take its one host out of service.
bool blames_host(const Finding& finding);

// "3 of 64 hosts need attention"
std::string answer(const Report& report);

// Those above `info`: the ones that blame a host, the other errors, and then the warnings.
std::vector<const Finding*> complaints_in_order(const Report& report);

// The text under this key of Finding::extra; empty if there is none.
std::string extra_text(const Finding& finding, const char* key);

}  // namespace commtest::report
