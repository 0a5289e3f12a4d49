// Groups against lists. All of it is local.

#include <algorithm>
#include <array>
#include <set>

#include "core/mpi/fortran_handles.hpp"
#include "suites/comm/judge.hpp"
#include "suites/comm/topics.hpp"
#include "suites/kit/random.hpp"

namespace commtest::suites::comm {
namespace {

constexpr int kMostMembers = 12;

// Of the numbers below `size`: none, all, regular picks and irregular ones, in several orders.
std::set<Ranks> selections(int size) {
  const Ranks all = RankSet::all(std::min(size, kMostMembers)).list();
  std::set<Ranks> lists = {
      {}, all, backwards(all), those_of(all, [](int i) { return i % 2 == 0; })};
  Random random(size);
  for (int turn = 0; turn < 12 && size > 0; ++turn) {
    Ranks list = RankSet::all(size).list();
    for (int i = size - 1; i > 0; --i) std::swap(list[i], list[random.below(i + 1)]);
    list.resize(1 + turn % all.size());
    lists.insert(list);
  }
  return lists;
}

using Body = std::function<void(MPI_Group, const Ranks&)>;

void for_each_group(Context& t, const char* argument, const Body& body) {
  for (const Ranks& members : selections(t.size())) {
    const auto scope = t.scope(fmt::format("{}={}", argument, harness::show(members)));
    const mpi::Group group = members.empty() ? mpi::Group() : group_of(t, members);
    body(members.empty() ? MPI_GROUP_EMPTY : group.get(), members);
  }
}

void for_each_pair(
    Context& t, const std::function<void(MPI_Group, const Ranks&, MPI_Group, const Ranks&)>& body) {
  for_each_group(t, "group1", [&](MPI_Group one, const Ranks& first) {
    for_each_group(t, "group2",
                   [&](MPI_Group other, const Ranks& second) { body(one, first, other, second); });
  });
}

Ranks common(const Ranks& first, const Ranks& second, bool is_in_second) {
  return those_of(first, [&](int i) {
    return (position_in(second, first[i]) != MPI_UNDEFINED) == is_in_second;
  });
}

void expect_made(Context& t, const char* call, bool is_made, MPI_Group group,
                 const Ranks& members) {
  if (!is_made) return;
  if (expect_group(t, call, group, members) && members.empty()) {
    int result = -1;
    CHECK_SYNC_MPI(t, MPI_Group_compare(group, MPI_GROUP_EMPTY, &result));
    expect(t, call, "comparison of an empty group with MPI_GROUP_EMPTY", comparison_text(result),
           "MPI_IDENT");
  }
  if (group == MPI_GROUP_EMPTY || group == MPI_GROUP_NULL) return;
  CHECK_MPI(t, MPI_Group_free(&group));
  t.check(group == MPI_GROUP_NULL, "MPI_Group_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_GROUP_NULL"});
}

void set_operations(Context& t) {
  for_each_pair(t, [&](MPI_Group one, const Ranks& first, MPI_Group other, const Ranks& second) {
    MPI_Group made = MPI_GROUP_NULL;
    bool is_made = CHECK_MPI(t, MPI_Group_union(one, other, &made));
    expect_made(t, "MPI_Group_union", is_made, made, joined(first, common(second, first, false)));
    is_made = CHECK_MPI(t, MPI_Group_intersection(one, other, &made));
    expect_made(t, "MPI_Group_intersection", is_made, made, common(first, second, true));
    is_made = CHECK_MPI(t, MPI_Group_difference(one, other, &made));
    expect_made(t, "MPI_Group_difference", is_made, made, common(first, second, false));
  });
}

void comparisons(Context& t) {
  for_each_pair(t, [&](MPI_Group one, const Ranks& first, MPI_Group other, const Ranks& second) {
    int result = -1;
    if (!CHECK_MPI(t, MPI_Group_compare(one, other, &result))) return;
    expect(t, "MPI_Group_compare", "result", comparison_text(result),
           first == second                              ? "MPI_IDENT"
           : std::ranges::is_permutation(first, second) ? "MPI_SIMILAR"
                                                        : "MPI_UNEQUAL");
  });
}

void translations(Context& t) {
  for_each_pair(t, [&](MPI_Group one, const Ranks& first, MPI_Group other, const Ranks& second) {
    Ranks ranks = backwards(RankSet::all(std::ssize(first)).list());
    ranks.insert(ranks.begin() + std::ssize(ranks) / 2, MPI_PROC_NULL);
    ranks.push_back(ranks.front());
    Ranks expected;
    for (const int rank : ranks)
      expected.push_back(rank == MPI_PROC_NULL ? rank : position_in(second, first[rank]));
    Answer answer(ranks.size());
    const auto scope = t.scope(
        "ranks=" + harness::show(ranks),
        {{"groups", first.empty() || second.empty() ? "one is empty" : "neither is empty"}});
    if (CHECK_MPI(t, MPI_Group_translate_ranks(one, std::ssize(ranks), ranks.data(), other,
                                               answer.data())))
      expect(t, "MPI_Group_translate_ranks", "list of ranks",
             answer.taken(t, "MPI_Group_translate_ranks"), expected);
  });
}

Ranks picked(const Ranks& members, const Ranks& positions) {
  Ranks some;
  for (const int position : positions) some.push_back(members[position]);
  return some;
}

void by_lists(Context& t) {
  for_each_group(t, "group", [&](MPI_Group group, const Ranks& members) {
    for (const Ranks& positions : selections(std::ssize(members))) {
      const auto scope = t.scope("ranks=" + harness::show(positions));
      const Ranks ranks = joined(positions, {0});  // never a null pointer
      MPI_Group made = MPI_GROUP_NULL;
      bool is_made =
          CHECK_MPI(t, MPI_Group_incl(group, std::ssize(positions), ranks.data(), &made));
      expect_made(t, "MPI_Group_incl", is_made, made, picked(members, positions));
      is_made = CHECK_MPI(t, MPI_Group_excl(group, std::ssize(positions), ranks.data(), &made));
      expect_made(t, "MPI_Group_excl", is_made, made,
                  common(members, picked(members, positions), false));
    }
  });
}

void with_ranges(Context& t, MPI_Group group, const Ranks& members,
                 std::vector<std::array<int, 3>> triplets) {
  Ranks positions;
  for (const auto [first, last, stride] : triplets) {
    for (int rank = first; stride > 0 ? rank <= last : rank >= last; rank += stride)
      positions.push_back(rank);
  }
  if (RankSet::of(positions).size() < std::ssize(positions)) return;
  const auto scope = t.scope("ranges=" + harness::show(triplets));
  auto* const ranges = reinterpret_cast<int (*)[3]>(triplets.data());
  MPI_Group made = MPI_GROUP_NULL;
  bool is_made = CHECK_MPI(t, MPI_Group_range_incl(group, std::ssize(triplets), ranges, &made));
  expect_made(t, "MPI_Group_range_incl", is_made, made, picked(members, positions));
  is_made = CHECK_MPI(t, MPI_Group_range_excl(group, std::ssize(triplets), ranges, &made));
  expect_made(t, "MPI_Group_range_excl", is_made, made,
              common(members, picked(members, positions), false));
}

void by_ranges(Context& t) {
  for_each_group(t, "group", [&](MPI_Group group, const Ranks& members) {
    const int size = std::min<int>(std::ssize(members), 5);
    for (int first = 0; first < size; ++first) {
      for (int last = 0; last < size; ++last) {
        for (const int step : {1, 2, 3}) {
          const std::array range = {first, last,
                                    first > last || (first == last && step == 2) ? -step : step};
          with_ranges(t, group, members, {range});
          with_ranges(t, group, members, {range, {size - 1, 0, -2}});
          with_ranges(t, group, members, {{1 % size, 1 % size, 1}, range});
        }
      }
    }
  });
}

// Each is made from the one before, which is then freed, and so is the communicator of the first.
void groups_of_groups(Context& t) {
  mpi::Group group;
  Ranks members;
  with_communicator(t, shape::reversed(), [&](const Communicator& comm) {
    CHECK_MPI(t, MPI_Comm_group(comm.comm, group.address()));
    members = comm.local;
  });
  for (int generation = 1;
       generation <= 6 && expect_group(t, "a group whose source was freed", group, members);
       ++generation) {
    Ranks positions = RankSet::all(std::ssize(members)).list();
    std::ranges::rotate(positions, positions.begin() + 1);
    if (generation % 2 == 0 && positions.size() > 1) positions.pop_back();
    mpi::Group next;
    if (!CHECK_MPI(t,
                   MPI_Group_incl(group, std::ssize(positions), positions.data(), next.address())))
      return;
    group = std::move(next);
    members = picked(members, positions);
  }
  if (!kHasFortranHandles) return;
  t.check(MPI_Group_f2c(MPI_Group_c2f(group)) == group.get(), "MPI_Group_f2c(MPI_Group_c2f(group))",
          {ProblemKind::wrong_handle, "is another handle"});
}

}  // namespace

harness::Cases group_cases() {
  const char* const source = "Group Management";
  return {
      {.id = "comm.group.sets",
       .claim = "Union, intersection and difference keep the order of the first group, and may be "
                "empty.",
       .source = source,
       .run = set_operations},
      {.id = "comm.group.compare",
       .claim = "MPI_Group_compare tells the same order, another order and other members apart.",
       .source = source,
       .run = comparisons},
      {.id = "comm.group.translate",
       .claim = "MPI_Group_translate_ranks gives MPI_UNDEFINED for an outsider, and keeps "
                "MPI_PROC_NULL.",
       .source = source,
       .run = translations},
      {.id = "comm.group.lists",
       .claim =
           "MPI_Group_incl takes ranks in the order given, and MPI_Group_excl keeps the group's.",
       .source = source,
       .run = by_lists},
      {.id = "comm.group.ranges",
       .claim = "Ranges may run backwards, hold one rank, or miss their last.",
       .source = source,
       .run = by_ranges},
      {.id = "comm.group.generations",
       .claim = "A group outlives the communicator or the group that it was made from.",
       .source = source,
       .run = groups_of_groups},
  };
}

}  // namespace commtest::suites::comm
