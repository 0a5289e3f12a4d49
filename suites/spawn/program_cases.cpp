// Spawning. Each call costs as much as a launch, so a case spawns once and has many trials.
// The spawn and the disconnect are in none of them: every job of the case makes both.

#include <algorithm>
#include <array>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/yielding.hpp"
#include "suites/spawn/children.hpp"
#include "suites/spawn/refusal.hpp"
#include "suites/spawn/topics.hpp"

namespace commtest::suites::spawn {
namespace {

constexpr int kNoCode = -77;
constexpr const char* kFolder = "/";  // every host has it

// What one child was asked to be.
struct Wish {
  std::vector<std::string> arguments;
  int appnum = 0;
  bool has_folder = false;
};

mpi::Info info_with_folder(Context& t) {
  mpi::Info info;
  SETUP_MPI(t, MPI_Info_create(info.address()));
  SETUP_MPI(t, MPI_Info_set(info, "wdir", kFolder));
  return info;
}

// What a call of either function has given.
struct Spawned {
  explicit Spawned(int children) : codes(children + 1, kNoCode) {}

  int code = MPI_SUCCESS;
  MPI_Comm inter = MPI_COMM_NULL;
  std::vector<int> codes;  // with one to spare
};

// Collective over the world. Leaves the case unless there are children.
void check_result(Context& t, const char* function, const Spawned& spawned) {
  leave_if_refused(t, function, spawned.inter == MPI_COMM_NULL ? spawned.code : MPI_SUCCESS,
                   "the launcher has no free slot, or it or the library cannot spawn");
  t.entering(function);
  mpi::check_class(t, function, spawned.code, MPI_SUCCESS);
  if (!t.check(spawned.inter != MPI_COMM_NULL, function,
               {ProblemKind::wrong_handle, "gives MPI_COMM_NULL"}))
    throw harness::LeaveCase();
  std::vector<int> expected(spawned.codes.size(), MPI_SUCCESS);
  expected.back() = kNoCode;
  t.equal("the error codes of the children", spawned.codes, expected, "array_of_errcodes");
}

void check_origins(Context& t, Children& children, const std::vector<Wish>& wishes) {
  const std::vector<Origin> origins = children.introduce();
  t.equal("the number of children", children.link().remote_size, std::ssize(wishes));
  for (std::size_t child = 0; child < std::min(origins.size(), wishes.size()); ++child) {
    const auto scope = t.scope(fmt::format("in child {}", child));
    const Origin& origin = origins[child];
    const Wish& wish = wishes[child];
    const std::string arguments = harness::show(wish.arguments);
    t.check(origin.arguments == arguments, "the arguments",
            harness::mismatch(ProblemKind::wrong_value, arguments, origin.arguments).about("argv"));
    t.equal("the attribute MPI_APPNUM", origin.appnum, std::to_string(wish.appnum), "appnum");
    // A library need not interpret a reserved key.
    if (wish.has_folder) {
      t.warn_unless(origin.folder == kFolder, "the key wdir",
                    {ProblemKind::wrong_value, "does not set the working directory"});
    }
  }
}

// Collective over the world, which `parents` has in some order.
Children get_to_know(Context& t, const char* function, const Spawned& spawned, MPI_Comm parents,
                     const std::vector<Wish>& wishes) {
  check_result(t, function, spawned);
  Children children(t, spawned.inter, parents);
  t.trial({function}, [&] {
    t.entering(function);
    check_origins(t, children, wishes);
  });
  for (const Use& use : uses()) t.trial({use.function}, [&] { children.share(use); });
  return children;
}

void spawn_further(Context& t, Children& children) {
  t.trial({"MPI_Comm_spawn", {{"comm", "MPI_COMM_WORLD"}}},
          [&] { spawn_briefly(t, MPI_COMM_WORLD); });
  t.trial({"MPI_Comm_spawn", {{"comm", "MPI_COMM_SELF"}}}, [&] {
    if (t.rank() == 0) spawn_briefly(t, MPI_COMM_SELF);
    SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
  });
  t.trial({"MPI_Comm_spawn", {{"comm", "the children's world"}}}, [&] {
    t.entering("MPI_Comm_spawn");
    children.let_spawn();
  });
}

// The root is the last rank. The others give what must be ignored.
void spawn_one_program(Context& t) {
  const mpi::Yielding yielding{mpi::Yielding::Always()};
  const Wish wish = {
      .arguments = {"plain", "two words", "-n", "a=b", "$HOME;*", "it's", std::string(200, 'x')},
      .has_folder = true};
  const std::vector<Wish> wishes(2, wish);
  ChildProgram program(wish.arguments);
  const mpi::Info info = info_with_folder(t);
  const int root = t.size() - 1;
  const bool is_root = t.rank() == root;
  Spawned spawned(2);
  t.entering("MPI_Comm_spawn");
  spawned.code = MPI_Comm_spawn(is_root ? program.command() : nullptr,
                                is_root ? program.argv() : MPI_ARGV_NULL, 2,
                                is_root ? info.get() : MPI_INFO_NULL, root, MPI_COMM_WORLD,
                                &spawned.inter, spawned.codes.data());
  Children children = get_to_know(t, "MPI_Comm_spawn", spawned, MPI_COMM_WORLD, wishes);
  if (t.settings().thorough) spawn_further(t, children);
  children.disconnect(Traffic::under_way);
  children.dismiss();
}

// The parents are the world in reverse, and only the second program has hints.
void spawn_several_programs(Context& t) {
  const mpi::Yielding yielding{mpi::Yielding::Always()};
  const Wish first = {.arguments = {"first", "of two"}};
  const Wish second = {.arguments = {"second"}, .appnum = 1, .has_folder = true};
  ChildProgram one(first.arguments);
  ChildProgram other(second.arguments);
  const mpi::Info info = info_with_folder(t);
  std::array commands = {one.command(), other.command()};
  std::array argvs = {one.argv(), other.argv()};
  const std::array counts = {2, 1};
  const std::array<MPI_Info, 2> infos = {MPI_INFO_NULL, info};
  const mpi::Comm parents = mpi::split(t, MPI_COMM_WORLD, 0, -t.rank());
  Spawned spawned(3);
  t.entering("MPI_Comm_spawn_multiple");
  spawned.code =
      mpi::rank_in(parents) == 0
          ? MPI_Comm_spawn_multiple(2, commands.data(), argvs.data(), counts.data(), infos.data(),
                                    0, parents, &spawned.inter, spawned.codes.data())
          : MPI_Comm_spawn_multiple(0, nullptr, MPI_ARGVS_NULL, nullptr, nullptr, 0, parents,
                                    &spawned.inter, spawned.codes.data());
  Children children =
      get_to_know(t, "MPI_Comm_spawn_multiple", spawned, parents, {first, first, second});
  children.disconnect(Traffic::over);
  children.dismiss();
}

}  // namespace

harness::Cases program_cases() {
  return {
      {.id = "spawn.programs.one",
       .claim = "MPI_Comm_spawn starts processes with their arguments and their parent, and all "
                "works between them and the parents until they disconnect.",
       .source = source::kSpawn,
       .needs = {.spare_slot = true},
       .effect = harness::Effect::risky,
       .run = spawn_one_program},
      {.id = "spawn.programs.several",
       .claim = "MPI_Comm_spawn_multiple starts one world in the order of its commands, each with "
                "its own arguments and number, and all works between it and the parents.",
       .source = "Starting Multiple Executables and Establishing Communication",
       .needs = {.spare_slot = true},
       .effect = harness::Effect::risky,
       .run = spawn_several_programs}};
}

}  // namespace commtest::suites::spawn
