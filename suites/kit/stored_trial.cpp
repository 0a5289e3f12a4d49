#include "suites/kit/stored_trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "core/support/text.hpp"

namespace commtest::kit {
namespace {

std::int64_t number_in(const std::string& text, const std::string& key, std::int64_t most) {
  std::int64_t value = -1;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr == end && value >= 0 && value <= most)
    return value;
  throw std::invalid_argument(fmt::format("its {} is not a number from 0 to {}", key, most));
}

}  // namespace

const std::string& StoredTrial::text(const std::string& key) const {
  if (!has(key)) throw std::invalid_argument("it has no " + key);
  return problem_.trial.at(key);
}

std::int64_t StoredTrial::number(const std::string& key, std::int64_t most) const {
  return number_in(text(key), key, most);
}

Ranks StoredTrial::group(const std::string& key) const {
  Ranks members;
  for (const std::string& member : split_at(',', has(key) ? text(key) : ""))
    members.push_back(static_cast<int>(number_in(member, key, ranks_ - 1)));
  return members;
}

Communicator StoredTrial::groups_of(int rank) const {
  if (!has("group")) return {MPI_COMM_WORLD, RankSet::all(ranks_).list()};
  const Ranks first = group("group");
  const Ranks second = group("other group");
  if (std::ranges::count(first, rank) > 0) return {MPI_COMM_NULL, first, second};
  if (std::ranges::count(second, rank) > 0) return {MPI_COMM_NULL, second, first};
  return {MPI_COMM_NULL};
}

Operand StoredTrial::communicator(Stage& stage, int rank) const {
  using namespace operand;
  Operand world = COMMTEST_CONSTANT(MPI_COMM_WORLD);
  if (!has("group")) return world;
  const Communicator groups = groups_of(rank);
  const Variable comm = {kComm, "comm"};
  const Variable side = groups.is_inter() ? Variable{kComm, "side"} : comm;
  const Operand colour = groups.local.empty() ? COMMTEST_CONSTANT(MPI_UNDEFINED)
                                              : operand::number(groups.local.front());
  const int key = groups.rank_of(rank);
  stage.then("MPI_Comm_split", {world, colour, operand::number(key), output(side)});
  if (groups.is_inter()) {
    stage.then("MPI_Intercomm_create",
               {value(side), operand::number(0), world, operand::number(groups.remote.front()),
                operand::number(0), output(comm)});
  }
  return value(comm);
}

harness::ArgumentList store_groups(const Communicator& comm) {
  if (comm.comm == MPI_COMM_WORLD) return {};
  const auto text = [](const Ranks& ranks) { return fmt::format("{}", fmt::join(ranks, ",")); };
  if (!comm.is_inter()) return {{"group", text(comm.local)}};
  return {{"group", text(std::min(comm.local, comm.remote))},
          {"other group", text(std::max(comm.local, comm.remote))}};
}

}  // namespace commtest::kit
