#pragma once

#include "core/harness/case.hpp"

// One function for each file of cases. suite.cpp makes all of them need fault tolerance.
namespace commtest::suites::ulfm {

using harness::Case;
using harness::Cases;
using harness::Effect;

// Nobody dies in these.
Cases healthy_cases();
Cases revoke_cases();
Cases agree_cases();
Cases shrink_cases();

// Ranks die in these. Each costs a launch, so one death serves as many checks as it can.
Cases victim_cases();
Cases dead_peer_cases();
Cases request_cases();
Cases recovery_cases();
Cases respawn_cases();
Cases interruption_cases();

// ULFM is in no published standard, so Open MPI's manual is the reference.
namespace source {
inline constexpr const char* kRevoke = "MPIX_Comm_revoke(3)";
inline constexpr const char* kIsRevoked = "MPIX_Comm_is_revoked(3)";
inline constexpr const char* kGetFailed = "MPIX_Comm_get_failed(3)";
inline constexpr const char* kAckFailed = "MPIX_Comm_ack_failed(3)";
inline constexpr const char* kAgree = "MPIX_Comm_agree(3)";
inline constexpr const char* kShrink = "MPIX_Comm_shrink(3)";
inline constexpr const char* kOverview = "Open MPI manual, User-Level Fault Mitigation";
}  // namespace source

}  // namespace commtest::suites::ulfm
