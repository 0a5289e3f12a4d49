// Absolute addresses, packed messages, and type maps that only a send may have.

#include <array>
#include <numeric>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/datatype/topics.hpp"

namespace commtest::suites::datatype {
namespace {

using harness::Context;
using Values = std::vector<int>;

constexpr int kUntouched = -1;

Values counting(int count, int first) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

// Two ints of each array, from its second on.
mpi::Datatype at_addresses(Context& t, const int* one, const int* other, bool as_struct) {
  const std::array lengths = {2, 2};
  const std::array types = {MPI_INT, MPI_INT};
  std::array<MPI_Aint, 2> addresses{};
  CHECK_MPI(t, MPI_Get_address(one + 1, &addresses[0]));
  CHECK_MPI(t, MPI_Get_address(other + 1, &addresses[1]));
  mpi::Datatype type;
  if (as_struct)
    SETUP_MPI(t, MPI_Type_create_struct(2, lengths.data(), addresses.data(), types.data(),
                                        type.address()));
  if (!as_struct)
    SETUP_MPI(
        t, MPI_Type_create_hindexed(2, lengths.data(), addresses.data(), MPI_INT, type.address()));
  SETUP_MPI(t, MPI_Type_commit(type.address()));
  return type;
}

// One array is on the stack and one on the heap, which are far more than 2^32 bytes apart.
void from_bottom(Context& t) {
  for (const bool as_struct : {true, false}) {
    const std::array<int, 4> near = {1, 2, 3, 4};
    const Values far = {5, 6, 7, 8};
    std::array<int, 4> near_in{};
    Values far_in;
    const auto blank = [&] {
      near_in.fill(kUntouched);
      far_in.assign(4, kUntouched);
    };
    const auto expect = [&](const char* subject) {
      t.equal(subject, far_in, {kUntouched, 2, 3, kUntouched});
      t.equal(subject, near_in, {kUntouched, 6, 7, kUntouched});
      blank();
    };
    blank();
    const mpi::Datatype out = at_addresses(t, near.data(), far.data(), as_struct);
    const mpi::Datatype in = at_addresses(t, far_in.data(), near_in.data(), as_struct);
    CHECK_MPI(t, MPI_Sendrecv(MPI_BOTTOM, 1, out, (t.rank() + 1) % t.size(), 0, MPI_BOTTOM, 1, in,
                              (t.rank() + t.size() - 1) % t.size(), 0, MPI_COMM_WORLD,
                              MPI_STATUS_IGNORE));
    expect("MPI_Sendrecv with MPI_BOTTOM");
    CHECK_MPI(t, MPI_Bcast(MPI_BOTTOM, 1, t.rank() == 0 ? out : in, 0, MPI_COMM_WORLD));
    if (t.rank() != 0) expect("MPI_Bcast with MPI_BOTTOM");
    std::array<char, 256> packed{};
    int written = 0;
    int read = 0;
    if (CHECK_MPI(t, MPI_Pack(MPI_BOTTOM, 1, out, packed.data(), packed.size(), &written,
                              MPI_COMM_WORLD)) &&
        CHECK_MPI(t,
                  MPI_Unpack(packed.data(), written, &read, MPI_BOTTOM, 1, in, MPI_COMM_WORLD))) {
      expect("MPI_Unpack with MPI_BOTTOM");
    }
  }
}

void address_arithmetic(Context& t) {
  const std::array<double, 9> values{};
  MPI_Aint first = 0;
  MPI_Aint last = 0;
  CHECK_MPI(t, MPI_Get_address(&values.front(), &first));
  CHECK_MPI(t, MPI_Get_address(&values.back(), &last));
  t.equal("MPI_Aint_diff", MPI_Aint{MPI_Aint_diff(last, first)}, 64);
  t.equal("MPI_Aint_diff", MPI_Aint{MPI_Aint_diff(first, last)}, -64);
  t.check(MPI_Aint_add(last, -64) == first, "MPI_Aint_add",
          {ProblemKind::wrong_value, "gives another address than MPI_Get_address"});
}

void overlapping_sends(Context& t) {
  const Values source = counting(8, 10);
  const std::array lengths = {3, 2, 3};
  const std::array places = {0, 1, 0};
  std::array<mpi::Datatype, 4> types;
  SETUP_MPI(t, MPI_Type_vector(3, 2, 0, MPI_INT, types[0].address()));
  SETUP_MPI(t, MPI_Type_vector(2, 3, 1, MPI_INT, types[1].address()));
  SETUP_MPI(t, MPI_Type_indexed(3, lengths.data(), places.data(), MPI_INT, types[2].address()));
  SETUP_MPI(t, MPI_Type_create_resized(MPI_2INT, 0, 0, types[3].address()));
  const std::array<Values, 4> expected = {{{10, 11, 10, 11, 10, 11},
                                           {10, 11, 12, 11, 12, 13},
                                           {10, 11, 12, 11, 12, 10, 11, 12},
                                           {10, 11, 10, 11, 10, 11}}};
  constexpr std::array kNames = {"a stride of 0", "a stride below the block length",
                                 "blocks that repeat", "an extent of 0"};
  for (std::size_t i = 0; i < types.size(); ++i) {
    const auto scope = t.scope(kNames[i], {{"datatype", kNames[i]}});
    Values received(expected[i].size(), kUntouched);
    CHECK_MPI(t, MPI_Type_commit(types[i].address()));
    CHECK_MPI(t, MPI_Sendrecv(source.data(), i == 3 ? 3 : 1, types[i], (t.rank() + 1) % t.size(), 0,
                              received.data(), std::ssize(received), MPI_INT,
                              (t.rank() + t.size() - 1) % t.size(), 0, MPI_COMM_WORLD,
                              MPI_STATUS_IGNORE));
    t.equal("a send from overlapping entries", received, expected[i]);
  }
}

// Each call gets no more room than MPI_Pack_size asks for, and what lies behind it must stay.
std::vector<char> packed_in_two_calls(Context& t, const Values& values) {
  constexpr int kGuard = 64;
  std::vector<char> packed;
  int position = 0;
  const int head = 1;
  for (const auto& [from, count] :
       {std::pair(0, head), {head, 0}, {head, static_cast<int>(values.size()) - head}}) {
    int bound = 0;
    CHECK_MPI(t, MPI_Pack_size(count, MPI_INT, MPI_COMM_WORLD, &bound));
    const int outsize = position + bound;
    packed.resize(position);
    packed.resize(outsize + kGuard, '#');
    CHECK_MPI(t, MPI_Pack(values.data() + from, count, MPI_INT, packed.data(), outsize, &position,
                          MPI_COMM_WORLD));
    t.check(position <= outsize &&
                std::string(packed.begin() + outsize, packed.end()) == std::string(kGuard, '#'),
            "MPI_Pack", {ProblemKind::stray_write, "goes past outsize"});
  }
  packed.resize(position);
  return packed;
}

void packed_messages(Context& t) {
  const int next = (t.rank() + 1) % t.size();
  const int previous = (t.rank() + t.size() - 1) % t.size();
  for (const int count : {5, 30000}) {
    const auto scope = t.with("count", count);
    const Values mine = counting(count, t.rank());
    const Values theirs = counting(count, previous);
    const auto expect_theirs = [&](const char* subject, const Values& values) {
      t.check(values == theirs, subject, {ProblemKind::wrong_value, "has wrong data"});
    };
    std::vector<char> packed = packed_in_two_calls(t, mine);
    Values received(count, kUntouched);
    CHECK_MPI(t,
              MPI_Sendrecv(packed.data(), std::ssize(packed), MPI_PACKED, next, 0, received.data(),
                           count, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    expect_theirs("a packed message that is received as ints", received);

    packed.resize(2 * packed.size() + 1024);
    received.assign(count, kUntouched);
    MPI_Status status;
    int size = 0;
    int position = 0;
    CHECK_MPI(t,
              MPI_Sendrecv(mine.data(), count, MPI_INT, next, 0, packed.data(), std::ssize(packed),
                           MPI_PACKED, previous, 0, MPI_COMM_WORLD, &status));
    CHECK_MPI(t, MPI_Get_count(&status, MPI_PACKED, &size));
    CHECK_MPI(
        t, MPI_Unpack(packed.data(), size, &position, received.data(), 2, MPI_INT, MPI_COMM_WORLD));
    CHECK_MPI(t, MPI_Unpack(packed.data(), size, &position, received.data() + 2, count - 2, MPI_INT,
                            MPI_COMM_WORLD));
    expect_theirs("a message of ints that is received as MPI_PACKED", received);
    t.equal("the position after MPI_Unpack of a whole message", position, size);
  }
}

}  // namespace

harness::Cases address_cases() {
  return {
      {.id = "datatype.address.bottom",
       .claim = "A type of absolute addresses works from MPI_BOTTOM, in messages, a "
                "broadcast and packing.",
       .source = "Address and Size Procedures",
       .run = from_bottom},
      {.id = "datatype.address.arithmetic",
       .claim = "MPI_Aint_add and MPI_Aint_diff agree with MPI_Get_address.",
       .source = "Address and Size Procedures",
       .run = address_arithmetic},
      {.id = "datatype.message.overlapping",
       .claim = "A send may name the same memory several times.",
       .source = "Use of General Datatypes in Communication",
       .run = overlapping_sends},
      {.id = "datatype.message.packed",
       .claim = "MPI_PACKED matches any datatype, and a packed buffer can be "
                "made and read in pieces.",
       .source = "Use of General Datatypes in Communication",
       .run = packed_messages},
  };
}

}  // namespace commtest::suites::datatype
