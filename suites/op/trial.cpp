#include "suites/op/trial.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/mpi/owned.hpp"
#include "suites/kit/stored_trial.hpp"

namespace commtest::suites::op {
namespace {

Ranks world_ranks_of(MPI_Group group) {
  mpi::Group world;
  MPI_Comm_group(MPI_COMM_WORLD, world.address());
  int size = 0;
  MPI_Group_size(group, &size);
  Ranks in_world(size);
  MPI_Group_translate_ranks(group, size, RankSet::all(size).list().data(), world, in_world.data());
  return in_world;
}

// The length of a vector that all ranks, of both groups, can share equally. Blocks shrink in a
// large job, so that the vector does not grow with it.
std::int64_t scattered_count(const Trial& trial, const Groups& groups) {
  constexpr int kMostBytesFromElements = 256 * 1024;
  const int blocks = std::lcm(groups.local.count, groups.remote ? groups.remote->count : 1);
  const int extent = trial.kernel.type->extent;
  const std::int64_t most = std::max(1, kMostBytesFromElements / extent / blocks);
  const std::int64_t block =
      trial.length.bytes / extent / blocks + std::min(trial.length.elements, most);
  return blocks * std::max<std::int64_t>(block, 0);
}

// Blocks that grow with the rank; that shrink, with some empty; all for one rank; or equal.
std::vector<std::int64_t> uneven_blocks(std::int64_t total, int ranks, int variant) {
  std::vector<std::int64_t> ends(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    const std::array weights = {rank + 1, rank % 3 == 1 ? 0 : ranks - rank,
                                rank == total / ranks % ranks ? 1 : 0, 1};
    ends[rank] = weights[variant] + (rank > 0 ? ends[rank - 1] : 0);
  }
  std::vector<std::int64_t> blocks(ranks);
  std::ranges::transform(ends, blocks.begin(),
                         [&](std::int64_t end) { return total * end / ends.back(); });
  std::adjacent_difference(blocks.begin(), blocks.end(), blocks.begin());
  return blocks;
}

void scatter(Role& role, const Trial& trial, const Groups& groups) {
  const std::int64_t total = scattered_count(trial, groups);
  const auto [ranks, rank, salt] = groups.local;
  role.supplied = total;
  if (trial.route.function->call == Call::reduce_scatter) {
    role.recvcounts = uneven_blocks(total, ranks, trial.variant);
    role.count = role.recvcounts[rank];
    role.first = std::reduce(role.recvcounts.begin(), role.recvcounts.begin() + rank);
  } else {
    role.count = total / ranks;
    role.first = rank * role.count;
  }
  role.received = role.count;
}

int root_argument(int root, const Groups& groups) {
  if (!groups.remote) return root;
  const bool we_are_first = groups.local.salt < groups.remote->salt;
  const int first_size = we_are_first ? groups.local.count : groups.remote->count;
  const bool root_in_first = root < first_size;
  const int rank_of_root = root_in_first ? root : root - first_size;
  if (root_in_first != we_are_first) return rank_of_root;
  return rank_of_root == groups.local.mine ? MPI_ROOT : MPI_PROC_NULL;
}

}  // namespace

Communicator members_of(MPI_Comm comm) {
  mpi::Group group;
  MPI_Comm_group(comm, group.address());
  Communicator members = {comm, world_ranks_of(group)};
  int inter = 0;
  MPI_Comm_test_inter(comm, &inter);
  if (inter != 0) {
    mpi::Group others;
    MPI_Comm_remote_group(comm, others.address());
    members.remote = world_ranks_of(others);
  }
  return members;
}

Groups::Groups(const Communicator& members, int rank) {
  const auto size = [](const Ranks& group) { return static_cast<int>(group.size()); };
  local = {size(members.local), members.rank_of(rank), members.local.front()};
  if (members.is_inter()) remote = {.count = size(members.remote), .salt = members.remote.front()};
}

Role role_in(const Trial& trial, const Groups& groups) {
  const std::int64_t count = trial.length.count(*trial.kernel.type);
  Role role = {
      .count = count, .in_place = trial.route.in_place, .supplied = count, .received = count};
  switch (trial.route.function->call) {
    case Call::reduce:
      role.root = root_argument(trial.route.root, groups);
      if (role.root != (groups.remote ? MPI_ROOT : groups.local.mine)) {
        role.output = Role::Output::insignificant;
        role.in_place = false;
      }
      break;
    case Call::scan:
      role.fold = Fold::up_to_mine;
      break;
    case Call::exscan:
      role.fold = Fold::before_mine;
      if (groups.local.mine == 0) role.output = Role::Output::undefined;
      break;
    case Call::reduce_scatter:
    case Call::reduce_scatter_block:
      scatter(role, trial, groups);
      break;
    case Call::allreduce:
    case Call::local:
      break;
  }
  return role;
}

void store_kernel(Kernel kernel, std::int64_t phase, harness::ArgumentList& stored) {
  const Type& type = *kernel.type;
  stored.insert(stored.end(), {{"op", kernel.op->name},
                               {"datatype", type.recipe.empty() ? type.name : type.recipe},
                               {"phase", phase},
                               {"family", type.family},
                               {"extent", type.extent}});
  constexpr std::array<std::array<const char*, 3>, 2> kFieldKeys = {
      {{"first", "first size", "first offset"}, {"second", "second size", "second offset"}}};
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const Scalar& scalar = *type.fields[i].scalar;
    stored.emplace_back(kFieldKeys[i][0], &scalar == long_double_scalar() ? Encoding::long_double
                                          : !scalar.is_integer()          ? Encoding::ieee
                                          : scalar.is_signed              ? Encoding::is_signed
                                                                          : Encoding::is_unsigned);
    stored.emplace_back(kFieldKeys[i][1], scalar.size);
    stored.emplace_back(kFieldKeys[i][2], type.fields[i].offset);
  }
}

harness::TrialKey key_of(const Trial& trial, const Role& role, std::int64_t phase) {
  const Type& type = *trial.kernel.type;
  const Function& function = *trial.route.function;
  const std::string& op = trial.kernel.op->name;
  harness::TrialKey key = {function.name,
                           {{"datatype", type.name},
                            {"op", op},
                            {"count", trial.length.count(type)},
                            {"bytes", role.supplied * type.extent},
                            {"sendbuf", trial.route.in_place ? "MPI_IN_PLACE" : ""}},
                           {{kSweep, "reduction"},
                            {"call", function.call},
                            {"mode", function.mode},
                            {"large count", function.large_count},
                            {"root", trial.route.root},
                            {"in place", trial.route.in_place},
                            {"elements", trial.length.elements + 1},  // a length may have -1
                            {"bytes", trial.length.bytes},
                            {"variant", trial.variant}},
                           trial.kernel.name()};
  if (function.call == Call::reduce) key.arguments.emplace_back("root", trial.route.root);
  if (const std::vector<std::int64_t>& blocks = role.recvcounts; !blocks.empty()) {
    const bool halve_evenly = std::has_single_bit(blocks.size()) &&
                              std::ranges::count(blocks, blocks[0]) == std::ssize(blocks);
    key.arguments.emplace_back("blocks", halve_evenly ? "halving" : "other");
  }
  store_kernel(trial.kernel, phase, key.stored);
  return key;
}

void perform(Stage& stage, const Trial& trial, const Role& role, const Handles& handles,
             Vectors& vectors) {
  using namespace operand;
  const Function& function = *trial.route.function;
  const bool is_persistent = function.mode == Mode::persistent;
  const bool is_null =
      role.output == Role::Output::insignificant && trial.variant == kVariantWithNull;
  const Variable request = {kRequest, "request"};
  kit::Operands operands;
  operands.reserve(9);
  operands.push_back(role.in_place ? COMMTEST_CONSTANT(MPI_IN_PLACE) : vectors.sendbuf());
  operands.push_back(is_null ? null() : vectors.recvbuf());
  operands.push_back(function.call == Call::reduce_scatter
                         ? array(function.large_count ? kCount : kInt, role.recvcounts)
                         : number(role.count));
  operands.push_back(handles.datatype);
  operands.push_back(handles.op);
  if (function.call == Call::reduce) {
    operands.push_back(role.root == MPI_ROOT        ? COMMTEST_CONSTANT(MPI_ROOT)
                       : role.root == MPI_PROC_NULL ? COMMTEST_CONSTANT(MPI_PROC_NULL)
                                                    : number(role.root));
  }
  if (function.call != Call::local) operands.push_back(handles.comm);
  if (is_persistent) operands.push_back(COMMTEST_CONSTANT(MPI_INFO_NULL));
  if (function.mode != Mode::blocking) operands.push_back(output(request));

  if (is_persistent && !stage.call(function.name, operands)) return;
  // Each start must read the buffers anew.
  for (int start = 0; start < trial.starts(); ++start) {
    if (is_persistent) stage.at_start(start + 1);
    vectors.load(start);
    const bool has_begun = is_persistent ? stage.then("MPI_Start", {in_and_out(request)})
                                         : stage.call(function.name, operands);
    if (has_begun &&
        (function.mode == Mode::blocking ||
         stage.then("MPI_Wait", {in_and_out(request), COMMTEST_CONSTANT(MPI_STATUS_IGNORE)})))
      vectors.check(start);
  }
  if (is_persistent) stage.then("MPI_Request_free", {in_and_out(request)});
}

}  // namespace commtest::suites::op
