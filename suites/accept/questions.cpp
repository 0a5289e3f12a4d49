#include "suites/accept/questions.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <optional>

#include "core/accept/counters.hpp"
#include "core/accept/plain_tcp.hpp"
#include "core/harness/worker_command.hpp"
#include "core/support/files.hpp"
#include "core/support/json_file.hpp"
#include "core/support/pipe.hpp"
#include "suites/accept/probes.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::CheckResult;

// A rank must not fork, since that harms memory that an adapter has registered. So a checker runs
// the program.
Json run_check(const Json& check, const std::function<void()>& tick) {
  std::vector<std::string> words =
      harness::WorkerCommand{harness::WorkerRole::checker, "none", {}, {dump_json(check)}}.words();
  Pipe pipe;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe.write_end.get(), STDOUT_FILENO);
  pid_t checker = 0;
  const int error =
      posix_spawn(&checker, words[0].c_str(), &actions, nullptr, pointers(words).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  pipe.write_end.reset();
  if (error != 0) return CheckResult{fmt::format("could not be started: {}", std::strerror(error))};

  for (pollfd result{pipe.read_end.get(), POLLIN}; poll(&result, 1, 1000) <= 0;) tick();
  const std::string text = read_bytes(pipe.read_end.get(), kMiB);
  waitpid(checker, nullptr, 0);
  const std::size_t mark = text.find(harness::kProbeMark);
  if (mark == std::string::npos) return CheckResult{"ended the process that watched it"};
  return parse_json(text.substr(mark + harness::kProbeMark.size()), "the result of a check");
}

}  // namespace

Json counters_question() { return {{"counters", true}}; }

Json listen_question(std::uint32_t address) { return {{"listen", address}}; }

Json stream_question(std::uint32_t address, std::uint16_t port) {
  return {{"stream", address}, {"port", port}};
}

Json check_question(const commtest::accept::SiteCheck& check) { return {{"check", check}}; }

Json answer(const Json& question, const std::function<void()>& tick) {
  if (question.contains("check")) return run_check(question["check"], tick);
  if (question.contains("stream"))
    return commtest::accept::send_plain(question["stream"], question.at("port"));
  if (question.contains("listen")) {
    static std::optional<commtest::accept::PlainReceiver> receiver;
    return receiver.emplace(question["listen"].get<std::uint32_t>()).port();
  }
  commtest::accept::Counters counters = commtest::accept::read_counters();
  counters.payload_bytes = received_payload_bytes();
  return counters;
}

}  // namespace commtest::suites::accept
