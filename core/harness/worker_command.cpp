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
constexpr std::array<std::string_view, 5> kRoleNames = {"launched", "leader", "follower", "spawned",
                                                        "probe"};

// Each piece of the spec starts with a letter, which also keeps a launcher from taking it for a
// flag.
constexpr char kInline = 'j';
constexpr char kInFile = 'f';
// Well under the kernel's limit of 128 KiB for one argument.
constexpr std::size_t kBytesPerPiece = 60000;

std::vector<std::string> head_of(const WorkerCommand& command) {
  return {std::filesystem::read_symlink("/proc/self/exe"), kWorkerWord,
          std::string(kRoleNames.at(static_cast<int>(command.role))), command.library};
}

}  // namespace

std::vector<std::string> WorkerCommand::words() const {
  std::vector<std::string> all = head_of(*this);
  const std::string text = dump_json(spec);
  for (std::size_t at = 0; at < text.size(); at += kBytesPerPiece) {
    all.push_back(kInline + text.substr(at, kBytesPerPiece));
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
  constexpr std::size_t kFirstPiece = 4;
  if (words.size() <= kFirstPiece || words[1] != kWorkerWord) return std::nullopt;
  const auto* const role = std::ranges::find(kRoleNames, words[2]);
  if (role == kRoleNames.end()) return std::nullopt;
  std::string text;
  for (std::size_t i = kFirstPiece; i < words.size(); ++i) {
    const std::string piece = words[i].substr(std::min<std::size_t>(1, words[i].size()));
    text += words[i].starts_with(kInFile)
                ? read_file(piece, "job spec", std::numeric_limits<int>::max())
                : piece;
  }
  return WorkerCommand{static_cast<WorkerRole>(role - kRoleNames.begin()), words[3],
                       parse_json(text, "the worker's arguments").get<JobSpec>()};
}

}  // namespace commtest::harness
