#include "suites/coll/layout.hpp"

#include <algorithm>

#include "suites/kit/large.hpp"

namespace commtest::suites::coll {
namespace {

// With only what its data depends on: all get the same block of an allgather, for one.
struct Message {
  int from;
  int to;
  int slot;
};

Message message_on(Edge edge, const Peers& peers, const Trial& trial, bool sends) {
  const Message whole = {sends ? peers.me : edge.peer, sends ? edge.peer : peers.me, edge.slot};
  switch (trial.function.collective->pattern) {
    case Pattern::broadcast:
      return {};
    case Pattern::scatter:
      return {whole.to};
    case Pattern::gather:
    case Pattern::allgather:
      return {whole.from};
    case Pattern::alltoall:
      break;
  }
  return whole;
}

std::int64_t seed_for(Message message, const Trial& trial) {
  return seed_of({trial.serial, message.from, message.to, message.slot});
}

// In place, two ranks must exchange equal amounts.
std::int64_t units_of(Message message, const Peers& peers, const Trial& trial) {
  const Collective& collective = *trial.function.collective;
  if (collective.send == Counts::one && collective.receive == Counts::one) {
    // The two directions between groups need not carry the same, or both anything.
    const Ranks& first = std::min(peers.groups.local, peers.groups.remote);
    if (collective.has_root() || std::ranges::count(first, message.from) == 0) return trial.units;
    return trial.spread == Spread::holes ? 0
                                         : trial.units + (trial.spread == Spread::growing ? 3 : 0);
  }
  const bool is_mutual = trial.in_place && collective.pattern == Pattern::alltoall;
  const std::int64_t key =
      trial.serial + 3 + message.from + (is_mutual ? 1 : 2) * message.to + message.slot;
  const auto gives = [&](int rank) { return (rank + trial.serial) % 3 == 0; };
  switch (trial.spread) {
    case Spread::growing:
      return trial.units + key % 4 * (1 + trial.units / 16);
    case Spread::holes:
      return key % 3 == 1 ? 0 : trial.units + key % 2;
    case Spread::few:
      return gives(message.from) && (!is_mutual || gives(message.to)) ? trial.units : 0;
    default:
      return trial.units;
  }
}

// Gives each block its offset and its displacement.
void place(Layout& layout, Counts counts, Spread spread, bool has_gaps) {
  constexpr std::int64_t kAlignment = 8;
  const std::size_t size = layout.blocks.size();
  const bool in_bytes = counts == Counts::w;
  const std::int64_t step = in_bytes ? 1 : layout.types.front()->map.extent();
  std::int64_t next = 0;
  layout.displacements.resize(size);
  for (std::size_t turn = 0; turn < size; ++turn) {
    const std::size_t i = spread == Spread::holes ? size - 1 - turn : turn;
    const TypeMap& map = layout.types[i]->map;
    if (has_gaps) next += (in_bytes ? kAlignment : 1) * static_cast<std::int64_t>(1 + i % 2);
    if (spread == Spread::far && turn + 1 == size) next = kTwoGiB / step + kAlignment;
    layout.displacements[i] = next - (in_bytes ? map.lb : 0);
    next += in_bytes ? (layout.counts[i] * map.extent() + kAlignment - 1) / kAlignment * kAlignment
                     : layout.counts[i];
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (spread == Spread::few) layout.displacements[i] -= next;
    layout.blocks[i].offset = layout.displacements[i] * step;
  }
}

}  // namespace

Layout lay_out(const Peers& peers, const Trial& trial, bool sends) {
  const Collective& collective = *trial.function.collective;
  const Counts counts = sends ? collective.send : collective.receive;
  const Pattern pattern = collective.pattern;
  const bool has_many = pattern == Pattern::alltoall ||
                        (pattern != Pattern::broadcast && sends == (pattern == Pattern::scatter));
  // The two ends of a broadcast differ as they are, and a swap would make them alike.
  const bool has_two_ends = pattern == Pattern::broadcast && peers.groups.members().size() == 2;
  const bool swaps_forms = trial.mixed && peers.me % 2 == 1 && !has_two_ends;
  const auto describe = [&](std::int64_t units, std::size_t block) {
    const bool is_swapped = swaps_forms != (counts == Counts::w && block % 2 == 1);
    const Form& form = sends != is_swapped ? trial.typing->send : trial.typing->receive;
    return form.describe(
        units, counts == Counts::w || (counts == Counts::one &&
                                       (trial.mixed || collective.send == collective.receive)));
  };

  Layout layout = {!has_many ? Edges{{peers.me}} : sends ? peers.destinations : peers.sources};
  for (const Edge edge : layout.edges) {
    const Message message = message_on(edge, peers, trial, sends);
    const auto [type, count] = describe(units_of(message, peers, trial), layout.blocks.size());
    layout.blocks.push_back(elements_of(*type, count, seed_for(message, trial)));
    layout.counts.push_back(count);
    layout.types.push_back(type);
  }
  if (layout.edges.empty()) {
    const auto [type, count] = describe(trial.units, 0);
    layout.counts = {count};
    layout.types = {type};
  }
  const Spread spread = counts == Counts::one ? Spread::even : trial.spread;
  place(layout, counts, spread,
        (spread == Spread::growing || spread == Spread::holes) && trial.serial % 3 != 0);
  return layout;
}

Blocks as_sent(const Layout& layout, const Peers& peers, const Trial& trial) {
  Blocks blocks = layout.blocks;
  for (std::size_t i = 0; i < blocks.size(); ++i)
    blocks[i].seed = seed_for(message_on(layout.edges[i], peers, trial, true), trial);
  return blocks;
}

}  // namespace commtest::suites::coll
