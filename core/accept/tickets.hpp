#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/accept/model.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

// The line that runs `commtest accept` on the hosts of these names, with these further flags.
using CommandOn = std::function<std::string(const std::vector<std::string>& hosts,
                                            const std::vector<std::string>& flags)>;

// Gives each finding above `info` a paragraph that stands by itself, and a command that repeats the
// measurement on its hosts and as few sound ones as a comparison takes.
void add_tickets(const std::vector<HostProfile>& hosts, const CommandOn& command_on,
                 report::Report& report);

}  // namespace commtest::accept
