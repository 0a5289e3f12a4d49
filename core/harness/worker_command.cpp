#include "core/harness/worker_command.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <system_error>

#include "core/support/files.hpp"
#include "core/support/json_file.hpp"

namespace commtest::harness {
namespace {

constexpr const char* kWorkerWord = "worker";
constexpr std::array<std::string_view, 8> kRoleNames = {
    "launched", "leader", "follower", "replacement", "spawned", "checker", "probe", "lister"};

// The spec starts with a letter, which also keeps a launcher from taking it for a flag.
constexpr char kInline = 'j';
constexpr char kInFile = 'f';

bool has_arguments(WorkerRole role) {
  return role == WorkerRole::spawned || role == WorkerRole::checker;
}

std::vector<std::string> head_of(const WorkerCommand& command) {
  return {std::filesystem::read_symlink("/proc/self/exe"), kWorkerWord,
          std::string(kRoleNames.at(static_cast<int>(command.role))), command.library};
}

}  // namespace

std::vector<std::string> WorkerCommand::words() const {
  std::vector<std::string> all = head_of(*this);
  if (has_arguments(role)) {
    all.insert(all.end(), arguments.begin(), arguments.end());
  } else {
    all.push_back(kInline + dump_json(spec));
  }
  return all;
}

void WorkerCommand::execute() const {
  const std::vector<std::string> head = head_of(*this);
  const std::string piece =
      kInFile + file_in_memory("commtest-spec", dump_json(spec), Inherit::yes);
  execl(head[0].c_str(), head[0].c_str(), head[1].c_str(), head[2].c_str(), head[3].c_str(),
        piece.c_str(), nullptr);
  throw std::system_error(errno, std::generic_category(), "cannot start " + head[0]);
}

std::optional<WorkerCommand> WorkerCommand::parse(const std::vector<std::string>& words) {
  if (words.size() < 4 || words[1] != kWorkerWord) return std::nullopt;
  const auto* const name = std::ranges::find(kRoleNames, words[2]);
  if (name == kRoleNames.end()) return std::nullopt;
  const auto role = static_cast<WorkerRole>(name - kRoleNames.begin());
  if (has_arguments(role))
    return WorkerCommand{role, words[3], {}, {words.begin() + 4, words.end()}};
  if (words.size() != 5) return std::nullopt;
  std::string text = words[4].substr(std::min<std::size_t>(1, words[4].size()));
  if (words[4].starts_with(kInFile))
    text = read_file(text, "job spec", std::numeric_limits<int>::max());
  return WorkerCommand{role, words[3], parse_json(text, "the worker's arguments").get<JobSpec>()};
}

}  // namespace commtest::harness
