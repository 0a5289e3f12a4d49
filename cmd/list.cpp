#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "cmd/command.hpp"
#include "cmd/selection.hpp"
#include "core/support/files.hpp"

namespace commtest::cmd {
namespace {

struct ListOptions {
  Selection selection;
  bool markdown = false;
};

std::string needs_of(const harness::Case& test) {
  std::vector<std::string> needs = test.needs.symbols;
  if (test.needs.ranks > 1) needs.push_back(fmt::format("{} ranks", test.needs.ranks));
  if (test.needs.fault_tolerance == harness::FaultTolerance::on) needs.emplace_back("ULFM");
  if (const std::string level = level_name(test.needs.start); !level.empty())
    needs.push_back(level);
  if (test.effect == harness::Effect::kills) {
    needs.emplace_back("kills ranks");
  } else if (test.effect == harness::Effect::erroneous) {
    needs.emplace_back("a fresh job");
  } else if (test.effect != harness::Effect::harmless || test.needs.start == harness::Start::none) {
    needs.emplace_back("its own job");
  }
  return fmt::format("{}", fmt::join(needs, ", "));
}

std::string plain_list(const harness::Cases& cases) {
  std::size_t width = 0;
  for (const auto& test : cases) width = std::max(width, test.id.size());
  std::string text;
  for (const auto& test : cases) text += fmt::format("{:<{}}  {}\n", test.id, width, test.claim);
  return text;
}

std::string markdown_list(const harness::Cases& cases) {
  std::string text = "# Cases\n\nThis page is the output of `commtest list --markdown`.\n";
  std::string suite;
  for (const auto& test : cases) {
    if (std::exchange(suite, test.suite()) != test.suite()) {
      text +=
          fmt::format("\n## {}\n\n| Case | Claim | Source | Needs |\n|---|---|---|---|\n", suite);
    }
    text +=
        fmt::format("| `{}` | {} | {} | {} |\n", test.id, test.claim, test.source, needs_of(test));
  }
  return text;
}

}  // namespace

void add_list(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<ListOptions>();
  CLI::App* app = root.add_subcommand("list", "Show the cases and what each claims");
  options->selection.add_options(*app);
  app->add_flag("--markdown", options->markdown, "As tables, with each case's source and needs");
  commands.push_back({app, [options] {
                        const harness::Cases cases = options->selection.cases_to_list();
                        write_file("-",
                                   options->markdown ? markdown_list(cases) : plain_list(cases));
                        return 0;
                      }});
}

}  // namespace commtest::cmd
