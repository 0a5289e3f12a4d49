#include <fmt/format.h>

#include <map>

#include "core/ranktable/readers.hpp"

namespace commtest::ranktable {
namespace {

void assign_pods(const Fields& fields, Severity refusal, const std::vector<Entry>& pods,
                 Table& table) {
  std::unordered_map<std::string, Server*> by_id;
  for (Server& server : table.servers) by_id.try_emplace(server.id, &server);
  Unique ids(fields.findings(), {refusal, "duplicate-pod", "give each pod an id of its own"});
  for (const Entry& pod : pods) {
    std::string id = fields.text(pod, "super_pod_id", Need::required, {1, 127}).value_or("");
    if (!id.empty()) ids.add(id, pod, "super_pod_id");
    // Its servers are in a pod all the same.
    if (id.empty() || id.size() > 127) id = pod.pointer;
    for (const Entry& member : fields.objects(pod, "server_list", Need::required, kNotEmpty)) {
      const auto server_id = fields.text(member, "server_id", Need::required);
      if (!server_id) continue;
      const auto server = by_id.find(*server_id);
      if (server == by_id.end()) {
        fields.refuse("pod-membership", member, "server_id", "is not in /server_list",
                      "name only listed servers in a pod");
        continue;
      }
      if (!server->second->pod.empty()) {
        fields.findings().add(
            {Severity::warning, "pod-membership", "list each server once, in one pod"}, member,
            "server_id",
            fmt::format("is in pod {} already; the later pod wins", excerpt(server->second->pod)));
      }
      server->second->pod = id;
    }
  }
}

void check_members(const Fields& fields, Severity refusal, const Table& table) {
  const Rule repeated{refusal, "duplicate-super-device",
                      "give each device of a pod its own super_device_id"};
  std::map<std::string, Unique> by_pod;
  for (const Server& server : table.servers) {
    if (server.pod.empty() && !server.id.empty()) {
      fields.refuse("pod-membership", server.entry, "server_id", "is in no pod",
                    "add the server to a pod in /super_pod_list");
    }
    Unique& ids = by_pod.try_emplace(server.pod, fields.findings(), repeated).first->second;
    for (const Device& device : server.devices) {
      if (!device.entry.json->contains("super_device_id")) {
        fields.number(device.entry, "super_device_id", Need::required);
      } else if (device.super_id && !server.pod.empty()) {
        ids.add(std::to_string(*device.super_id), device.entry, "super_device_id");
      }
    }
  }
}

}  // namespace

void read_pods(const Source& source, Table& table) {
  // Only an A3 reads the list.
  const Severity refusal = source.chip == Chip::a3 ? Severity::error : Severity::warning;
  const Fields fields = source.fields.refusing_with(refusal);
  const auto pods = fields.objects(source.root, "super_pod_list", Need::optional, kNotEmpty);
  if (pods.empty()) return;
  assign_pods(fields, refusal, pods, table);
  check_members(fields, refusal, table);
}

}  // namespace commtest::ranktable
