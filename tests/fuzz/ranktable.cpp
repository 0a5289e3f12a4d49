// A libFuzzer target for the rank-table readers and for all that is done with what they read.

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/ranktable/convert.hpp"
#include "core/ranktable/render.hpp"
#include "core/support/errors.hpp"
#include "core/support/rank_set.hpp"

namespace {

using namespace commtest;
using namespace commtest::ranktable;

void require(bool holds) {
  if (!holds) std::abort();
}

void use_table(const Checked& checked, std::size_t choice) {
  const harness::TableLayout table = placement_of(*checked.table);
  RankSet ranks;
  for (const auto& server : table.servers) ranks.add(RankSet::of(server.ranks));
  require(ranks == RankSet::all(table.rank_count()));

  const Checked clean = check_text(convert(checked));
  require(clean.placed() && render_tree(placement_of(*clean.table)) == render_tree(table));
  require(checked.refused() || !clean.refused());

  if (choice % 2 == 0) {
    convert(checked, static_cast<Layout>(choice / 2 % 6));
  } else {
    render_hosts(table, static_cast<HostFormat>(choice / 2 % 3),
                 static_cast<HostName>(choice / 6 % 2));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The length picks the options, so that every input is a plain table.
  const auto chip = size % 7 < 5 ? std::optional(static_cast<Chip>(size % 7)) : std::nullopt;
  try {
    const Checked checked = check_text({reinterpret_cast<const char*>(data), size}, chip);
    require(checked.placed() || checked.refused());
    if (checked.placed()) use_table(checked, size);
  } catch (const UsageError&) {
    return 0;  // a refusal with a message is a right answer
  }
  return 0;
}
