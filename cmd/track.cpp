#include <memory>
#include <random>

#include "cmd/command.hpp"
#include "cmd/name_option.hpp"
#include "cmd/night_runner.hpp"
#include "core/html/html.hpp"
#include "core/nightly/takeover.hpp"
#include "core/nightly/tracker.hpp"
#include "core/support/errors.hpp"

namespace commtest::cmd {
namespace {

struct TrackOptions {
  std::string folder;
  bool accepts = false;
  Tracked given;
};

// Without its ranks, and with a seed for the case that it is new.
nightly::Series series_asked_for(const nightly::Folder& folder, const nightly::Flags& given) {
  if (given.empty() && !folder.series().empty()) return folder.series().back();
  nightly::Series series = folder.with(given).value_or(nightly::Series{.flags = given});
  series.given_in = std::filesystem::current_path();
  if (folder.series().empty()) {
    series.inherited = flags_among(nightly::ScriptFolder(folder.path()).last_flags());
    // As by default, the script timed 2 ranks, and ran the suites on 4.
    std::erase_if(series.inherited, [](const auto& flag) {
      return flag.first == "--ranks" && flag.second == nightly::Names{"2"};
    });
  }
  return series;
}

int run_track(const TrackOptions& options, launch::InPlace& in_place) {
  const Outputs& outputs = options.given.session.outputs;
  nightly::Folder folder(options.folder);
  outputs.check({folder.record(), folder.page()});
  nightly::Series series = series_asked_for(folder, options.given.flags());

  CLI::App recorded("", "track");
  Tracked tracked;
  tracked.add_options(recorded);
  tracked.take(series.in_force(), series.given_in, "the flags in " + folder.record().string());
  NightRunner runner(tracked, outputs, *options.given.session.command->get_parent(), in_place);
  try {
    series.ranks = runner.check();
  } catch (const UsageError&) {
    if (!run_has_started()) throw;  // else a library is broken, and that is the night's result
  }
  series.seed = tracked.session.seed.value_or(std::random_device()());

  folder.lock();
  outputs.claim();
  return outputs.finish(nightly::track(folder, series, {tracked.threshold, options.accepts}, runner,
                                       {html::render, html::render_history}, new_report()));
}

}  // namespace

void add_track(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<TrackOptions>();
  CLI::App& app =
      *root.add_subcommand("track", "Run one night, and hold it against the earlier ones");
  app.add_option("dir", options->folder, "The folder that keeps the flags and the nights")
      ->required()
      ->check(not_empty("name"));
  app.add_flag("--accept", options->accepts,
               "Expect from now on the failures and the times that this night shows");
  options->given.add_options(app);
  commands.push_back(
      {.app = &app,
       .run_ranks = [options](launch::InPlace& in_place) { return run_track(*options, in_place); },
       .launch = &options->given.session.launch});
}

}  // namespace commtest::cmd
