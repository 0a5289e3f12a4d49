#include "core/ranktable/recognise.hpp"

#include <fmt/format.h>

#include <array>
#include <span>

#include "core/ranktable/fields.hpp"

namespace commtest::ranktable {
namespace {

constexpr std::array<const char*, 4> kListKeys = {"server_list", "rank_list", "node_list",
                                                  "group_list"};

bool has_text(const Json& root, const char* key, const char* text) {
  return root.contains(key) && root[key] == text;
}

bool claims(const Json& root, const char* version) {
  return has_text(root, "version", version) ||
         (root.contains("version") && root["version"].is_number() &&
          root["version"].dump() == version);
}

// The list that HCCL would look for. It settles a file that has several.
const char* claimed_list(const Json& root) {
  if (!root.contains("version")) return "group_list";
  if (claims(root, "2.0")) return "rank_list";
  return claims(root, "1.1") ? "node_list" : "server_list";
}

Layout layout_with(std::string_view list, const Json& root) {
  if (list == "rank_list") return Layout::v2_0;
  if (list == "node_list") return Layout::v1_1;
  if (list == "group_list") return root.contains("deploy_mode") ? Layout::lab : Layout::cloud;
  if (claims(root, "1.0")) return Layout::v1_0;
  return claims(root, "1.2") || root.contains("super_pod_list") ? Layout::v1_2 : Layout::v1_0;
}

// The number of elements at the end of a path of nested arrays.
std::size_t count_along(const Json& object, std::span<const char* const> path) {
  if (path.empty()) return 1;
  std::size_t count = 0;
  if (object.contains(path[0]) && object[path[0]].is_array()) {
    for (const Json& element : object[path[0]]) count += count_along(element, path.subspan(1));
  }
  return count;
}

}  // namespace

std::optional<Layout> recognise_layout(const Json& root) {
  if (root.contains(claimed_list(root))) return layout_with(claimed_list(root), root);
  for (const char* list : kListKeys) {
    if (root.contains(list)) return layout_with(list, root);
  }
  return std::nullopt;
}

LookAlike report_look_alike(const Entry& root, Findings& findings) {
  const Json& json = *root.json;
  const auto report = [&](std::string_view key, LookAlike found, const std::string& mend) {
    findings.add({Severity::error, "not-a-rank-table", mend}, root, key,
                 fmt::format("this is {}, not an HCCL rank table", found.what));
    return found;
  };
  if (json.contains("server_group_list")) {
    return report("server_group_list",
                  {"MindIE's global rank table",
                   count_along(json, std::array{"server_group_list", "server_list", "device"})},
                  "use the table of one instance, which has server_list at its root");
  }
  for (const char* list : {"prefill_device_list", "decode_device_list"}) {
    if (!json.contains(list)) continue;
    return report(list,
                  {"vllm-ascend's list of prefill and decode devices",
                   count_along(json, std::array{"prefill_device_list"}) +
                       count_along(json, std::array{"decode_device_list"})},
                  "use a table with server_list and rank ids");
  }
  for (const char* list : {"peer_list", "edge_list"}) {
    if (!json.contains(list)) continue;
    return report(list, {"an A5 topology file"}, "use the table that has rank_list");
  }
  if (has_text(json, "status", "initializing")) {
    return report("status", {"a placeholder that its generator has yet to fill"},
                  R"(wait until "status" is "completed")");
  }
  for (const char* list : kListKeys) {
    if (const auto near = json.is_object() ? misspelling(root, list) : std::nullopt) {
      return report(*near, {"JSON with a misspelt list"}, fmt::format(R"(spell it "{}")", list));
    }
  }
  return report("", {"JSON with no server_list, rank_list, node_list or group_list"},
                "give an object that has one of those keys at its root");
}

}  // namespace commtest::ranktable
