#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::nightly {
class Folder;
class History;
}  // namespace commtest::nightly

namespace commtest::html {

// One page that needs no other file, no network and no script.
std::string render(const report::Report& report);

// The like for a tracking folder, with links to its nights. The history ends with tonight.
std::string render_history(const report::Report& tonight, const nightly::History& history,
                           const nightly::Folder& folder);

}  // namespace commtest::html
