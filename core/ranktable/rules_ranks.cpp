#include <fmt/format.h>

#include <algorithm>

#include "core/ranktable/rules.hpp"
#include "core/support/rank_set.hpp"

namespace commtest::ranktable {
namespace {

std::string unused_ids(const std::vector<Holder>& holders) {
  constexpr std::size_t kRangesShown = 8;
  RankSet unused;
  for (std::size_t rank = 0; rank < holders.size(); ++rank) {
    if (holders[rank].device != nullptr) continue;
    if (unused.ranges().size() > kRangesShown) return unused.text() + " and more";
    unused.add(static_cast<int>(rank));
  }
  return unused.text();
}

// The holder of each rank. If entries were lost in reading, the count is unknown and only repeats
// can be told.
std::vector<Holder> check_numbering(Findings& findings, Table& table) {
  const bool count_known = table.placed;
  std::vector<Holder> holders(table.rank_count());
  std::vector<const Device*> strays;
  for (const Server& server : table.servers) {
    for (const Device& device : server.devices) {
      table.placed &= device.rank && device.id && !server.id.empty();
      if (!device.rank) continue;
      const auto rank = static_cast<std::size_t>(*device.rank);
      if (rank < holders.size() && holders[rank].device == nullptr) {
        holders[rank] = {&server, &device};
      } else if (count_known || rank < holders.size()) {
        strays.push_back(&device);
      }
    }
  }
  if (strays.empty()) return holders;
  table.placed = false;
  const Rule rule{Severity::error, "rank-ids",
                  count_known ? fmt::format("number the ranks 0 to {}, each once; unused: {}",
                                            holders.size() - 1, unused_ids(holders))
                              : "use each rank id once"};
  for (const Device* device : strays) {
    const auto rank = static_cast<std::size_t>(*device->rank);
    findings.add(rule, device->rank_entry(), "rank_id",
                 rank < holders.size()
                     ? "is also that of " + holders[rank].device->rank_entry().pointer
                     : fmt::format("is too high for a table of {}", holders.size()));
  }
  return holders;
}

// Reports each rank at which a server or a pod resumes after the ranks of another.
void check_blocks(Findings& findings, const std::vector<Holder>& holders,
                  std::string Server::* owner, std::string_view noun, const Rule& rule) {
  std::unordered_map<std::string_view, std::size_t> last_rank;
  for (std::size_t rank = 0; rank < holders.size(); ++rank) {
    const std::string& id = holders[rank].server->*owner;
    const auto [last, is_new] = last_rank.try_emplace(id, rank);
    if (!is_new && !id.empty() && last->second + 1 != rank) {
      findings.add(
          rule, holders[rank].device->rank_entry(), "rank_id",
          fmt::format("{} {} resumes here, after its rank {}", noun, excerpt(id), last->second));
    }
    last->second = rank;
  }
}

}  // namespace

void check_ranks(const Source& source, Table& table) {
  Findings& findings = source.fields.findings();
  const std::vector<Holder> holders = check_numbering(findings, table);
  if (!table.placed || table.layout == Layout::v2_0) return;
  check_blocks(findings, holders, &Server::id, "server",
               {Severity::warning, "interleaved-ranks", "give each server one block of rank ids"});
  check_blocks(findings, holders, &Server::pod, "pod",
               {Severity::warning, "interleaved-pods", "give each pod one block of rank ids"});
}

}  // namespace commtest::ranktable
