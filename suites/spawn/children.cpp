#include "suites/spawn/children.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/harness/environment.hpp"
#include "core/harness/record.hpp"
#include "core/harness/worker_command.hpp"
#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/library.hpp"
#include "suites/kit/subcontext.hpp"
#include "suites/spawn/suite.hpp"

namespace commtest::suites::spawn {
namespace {

// The orders, besides the functions of uses().
constexpr const char* kIntroduce = "introduce";
constexpr const char* kSpawnChild = "spawn";
constexpr const char* kDisconnect = "disconnect";
constexpr const char* kReceiveAndDisconnect = "receive and disconnect";
constexpr const char* kLeave = "leave";

// The line is not on trial, so these use the PMPI_ names.
void send_text(MPI_Comm line, int rank, const std::string& text) {
  PMPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, rank, 0, line);
}

// Empty if the line is broken.
std::string receive_text(MPI_Comm line, int rank) {
  MPI_Status status{};
  int length = 0;
  if (PMPI_Probe(rank, 0, line, &status) != MPI_SUCCESS) return "";
  PMPI_Get_count(&status, MPI_CHAR, &length);
  std::string text(length, '\0');
  PMPI_Recv(text.data(), length, MPI_CHAR, rank, 0, line, MPI_STATUS_IGNORE);
  return text;
}

int remote_size_of(MPI_Comm inter) {
  int size = 0;
  PMPI_Comm_remote_size(inter, &size);
  return size;
}

void check_parent(Context& t, MPI_Comm expected) {
  MPI_Comm parent = MPI_COMM_SELF;
  CHECK_MPI(t, MPI_Comm_get_parent(&parent));
  t.check(parent == expected, "MPI_Comm_get_parent",
          {ProblemKind::wrong_handle, expected == MPI_COMM_NULL
                                          ? "is not MPI_COMM_NULL after MPI_Comm_disconnect"
                                          : "is not the one handle of the parent"});
}

void tell_origin(Context& t, MPI_Comm parent, const std::vector<std::string>& arguments) {
  check_parent(t, parent);
  std::array<char, MPI_MAX_OBJECT_NAME + 1> name{};
  int length = 0;
  CHECK_MPI(t, MPI_Comm_get_name(parent, name.data(), &length));
  t.equal("the name of the parent", std::string(name.data()), "MPI_COMM_PARENT", "comm_name");
  int* appnum = nullptr;
  int flag = 0;
  CHECK_MPI(t, MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &flag));
  std::error_code unknown;
  t.note("appnum", flag != 0 ? std::to_string(*appnum) : "");
  t.note("arguments", harness::show(arguments));
  t.note("folder", std::filesystem::current_path(unknown));
}

void obey(Context& t, const std::string& order, const Link& link, MPI_Comm* parent,
          const std::vector<std::string>& arguments) {
  if (order == kIntroduce) {
    tell_origin(t, *parent, arguments);
  } else if (order == kSpawnChild) {
    spawn_briefly(t, MPI_COMM_WORLD);
    check_parent(t, *parent);
  } else if (order == kDisconnect || order == kReceiveAndDisconnect) {
    disconnect(t, link, parent, order == kDisconnect ? Traffic::over : Traffic::under_way);
    check_parent(t, MPI_COMM_NULL);
  }
  for (const Use& use : uses()) {
    if (order == use.function) use.run(t, link);
  }
}

}  // namespace

ChildProgram::ChildProgram(std::vector<std::string> arguments)
    : words_(harness::WorkerCommand{.role = harness::WorkerRole::spawned,
                                    .library = mpi::identify_library().path,
                                    .arguments = std::move(arguments)}
                 .words()) {
  std::vector<std::string> prefix = {"env"};
  for (const auto& [name, value] : harness::current_environment()) {
    if (!mpi::spawns_with_environment() && harness::is_carried(name) && !harness::is_secret(name))
      prefix.push_back(fmt::format("{}={}", name, value));
  }
  if (prefix.size() > 1) words_.insert(words_.begin(), prefix.begin(), prefix.end());
  for (std::string& word : std::span(words_).subspan(1)) pointers_.push_back(word.data());
  pointers_.push_back(nullptr);
}

Children::Children(Context& t, MPI_Comm inter, MPI_Comm parents)
    : t_(t), inter_(inter), link_{inter, parents, remote_size_of(inter), true} {
  SETUP_MPI(t, MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN));
  SETUP_MPI(t, PMPI_Comm_dup(inter, &line_));
}

std::vector<Origin> Children::introduce() {
  order(kIntroduce);
  std::vector<Origin> origins;
  for (harness::Outcome& outcome : collect())
    origins.push_back(
        {outcome.notes["arguments"], outcome.notes["folder"], outcome.notes["appnum"]});
  return origins;
}

void Children::share(const Use& use) {
  order(use.function);
  use.run(t_, link_);
  collect();
}

void Children::let_spawn() {
  order(kSpawnChild);
  collect();
}

void Children::disconnect(Traffic traffic) {
  order(traffic == Traffic::over ? kDisconnect : kReceiveAndDisconnect);
  spawn::disconnect(t_, link_, &inter_, traffic);
  collect();
}

void Children::dismiss() {
  order(kLeave);
  t_.setting_up("MPI_Comm_disconnect", harness::TrialStep::clean_up);
  if (inter_ != MPI_COMM_NULL) PMPI_Comm_disconnect(&inter_);
  PMPI_Comm_disconnect(&line_);
}

void Children::order(const std::string& what) {
  for (int child = 0; mpi::rank_in(link_.local) == 0 && child < link_.remote_size; ++child)
    send_text(line_, child, what);
}

std::vector<harness::Outcome> Children::collect() {
  std::vector<harness::Outcome> outcomes;
  for (int child = 0; mpi::rank_in(link_.local) == 0 && child < link_.remote_size; ++child) {
    harness::Record report{.kind = harness::Record::Kind::end};
    harness::decode_body(receive_text(line_, child), report);
    const auto scope = t_.scope(fmt::format("in child {}", child));
    for (const harness::Problem& problem : report.outcome.problems) kit::adopt(t_, problem);
    t_.passed(report.outcome.checks);
    outcomes.push_back(std::move(report.outcome));
  }
  // So that no parent is in the next trial while a child may yet end the job in this one.
  PMPI_Barrier(link_.local);
  return outcomes;
}

void spawn_briefly(Context& t, MPI_Comm parents) {
  ChildProgram program({});
  MPI_Comm inter = MPI_COMM_NULL;
  if (!CHECK_MPI(t, MPI_Comm_spawn(program.command(), program.argv(), 1, MPI_INFO_NULL, 0, parents,
                                   &inter, MPI_ERRCODES_IGNORE)))
    return;
  Children children(t, inter, parents);
  t.equal("the number of children", children.link().remote_size, 1);
  children.share(*std::ranges::find(uses(), &exchange_messages, &Use::run));
  children.dismiss();
}

void serve_parents(const std::vector<std::string>& arguments) {
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm line = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  if (parent == MPI_COMM_NULL) throw std::runtime_error("a spawned process has no parent");
  PMPI_Comm_set_errhandler(parent, MPI_ERRORS_RETURN);
  if (PMPI_Comm_dup(parent, &line) != MPI_SUCCESS)
    throw std::runtime_error("a spawned process cannot reach its parents");
  const Link link = {parent, MPI_COMM_WORLD, remote_size_of(parent), false};
  for (std::string order; (order = receive_text(line, 0)) != kLeave;) {
    if (order.empty()) throw std::runtime_error("a spawned process has lost its parents");
    harness::Record report{.kind = harness::Record::Kind::end};
    std::vector<harness::Problem> problems;
    report.outcome = kit::run_in_subcontext(
        mpi::rank_in(MPI_COMM_WORLD), mpi::size_of(MPI_COMM_WORLD), {},
        {.entering = [](const char* /*call*/) {},
         .found = [&](const harness::Problem& problem) { problems.push_back(problem); }},
        [&](Context& t) { obey(t, order, link, &parent, arguments); });
    report.outcome.problems = std::move(problems);
    send_text(line, 0, harness::encode_body(report));
  }
  if (parent != MPI_COMM_NULL) PMPI_Comm_disconnect(&parent);
  PMPI_Comm_disconnect(&line);
}

}  // namespace commtest::suites::spawn
