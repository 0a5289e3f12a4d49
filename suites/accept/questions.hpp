#pragma once

#include <functional>

#include "core/accept/site_check.hpp"
#include "core/support/json_fwd.hpp"

// What rank 0 may ask of the first rank of a host, beside probes. None of it calls MPI.
namespace commtest::suites::accept {

Json counters_question();                                         // gives Counters
Json listen_question(std::uint32_t address);                      // gives the port, or 0
Json stream_question(std::uint32_t address, std::uint16_t port);  // gives megabytes a second
Json check_question(const commtest::accept::SiteCheck& check);    // gives a CheckResult

// `tick` is called every second while the answer takes.
Json answer(const Json& question, const std::function<void()>& tick);

}  // namespace commtest::suites::accept
