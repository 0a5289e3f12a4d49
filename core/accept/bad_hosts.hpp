#pragma once

#include <optional>
#include <string>

#include "core/report/model.hpp"

namespace commtest::accept {

// The file of --bad-hosts, one name a line; `earlier` is what it held before the run. Scripts put
// a host that is not listed back into service. So a run that has not finished, or has left hosts
// untested, keeps the earlier names that it has not cleared; and one that has judged no host gives
// nothing in place of an empty list.
std::optional<std::string> render_bad_hosts(const report::Report& report,
                                            const std::string& earlier);

}  // namespace commtest::accept
