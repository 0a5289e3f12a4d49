#include "core/accept/isolation.hpp"

#include <set>

namespace commtest::accept {
namespace {

// A hang costs a whole deadline at each level, so groups are split into many parts.
constexpr std::size_t kParts = 32;
constexpr std::size_t kMostPaired = 64;

std::vector<Group> parts_of(const Group& hosts) {
  std::vector<Group> parts(std::min(kParts, hosts.size()));
  for (std::size_t i = 0; i < hosts.size(); ++i)
    parts[i * parts.size() / hosts.size()].push_back(hosts[i]);
  return parts;
}

// For hosts that work alone, but not with others.
std::map<int, std::string> isolate_in_pairs(const Group& hosts, const std::set<int>& candidates,
                                            const TryGroups& try_groups) {
  if (hosts.size() < 3 || candidates.size() > kMostPaired) return {};
  std::vector<Group> pairs;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    const Group pair = {hosts[i], hosts[(i + 1) % hosts.size()]};
    if (i == 0 || candidates.contains(pair[0]) || candidates.contains(pair[1]))
      pairs.push_back(pair);
  }
  std::vector<std::string> reasons = try_groups(pairs);
  const auto sound = std::ranges::find(reasons, "");
  if (sound == reasons.end()) return {};
  const Group partners = pairs[sound - reasons.begin()];
  std::set<int> suspects = candidates;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (reasons[i].empty())
      std::erase_if(suspects, [&](int host) { return std::ranges::count(pairs[i], host) > 0; });
  }
  pairs.clear();
  for (const int host : suspects) {
    for (const int partner : partners) pairs.push_back({partner, host});
  }
  reasons = try_groups(pairs);
  std::map<int, std::string> culprits;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (!reasons[i].empty() && !reasons[i + 1].empty()) culprits[pairs[i].back()] = reasons[i];
  }
  return culprits;
}

}  // namespace

std::map<int, std::string> isolate(const Group& hosts, const TryGroups& try_groups) {
  if (hosts.size() < 2) return {};
  std::map<int, std::string> culprits;
  std::set<int> fail_only_together;
  bool any_worked = false;
  for (std::vector<Group> failed = {hosts}; !failed.empty();) {
    const Group whole = std::move(failed.back());
    failed.pop_back();
    const std::vector<Group> parts = parts_of(whole);
    const std::vector<std::string> reasons = try_groups(parts);
    const auto worked = std::ranges::count(reasons, "");
    if (worked == std::ssize(parts)) fail_only_together.insert(whole.begin(), whole.end());
    any_worked = any_worked || worked > 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (reasons[i].empty()) continue;
      if (parts[i].size() == 1) culprits[parts[i].front()] = reasons[i];
      if (parts[i].size() > 1) failed.push_back(parts[i]);
    }
    if (!any_worked && culprits.size() >= std::min(kParts, hosts.size())) return {};
  }
  return culprits.empty() ? isolate_in_pairs(hosts, fail_only_together, try_groups) : culprits;
}

Group cover_of(std::vector<Pair> links) {
  Group cover;
  while (!links.empty()) {
    std::map<int, int, std::greater<>> counts;
    for (const Pair link : links) {
      ++counts[link.low];
      ++counts[link.high];
    }
    const int host =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    std::erase_if(links, [&](Pair link) { return link.low == host || link.high == host; });
    cover.push_back(host);
  }
  return cover;
}

}  // namespace commtest::accept
