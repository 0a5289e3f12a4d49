// Misbehaviours of the reduction functions. faults.tsv describes each.

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "tests/faults/fault.hpp"
#include "tests/faults/op/reduction.hpp"

namespace fault {
namespace {

using Call = const Reduction&;

struct IntPair {
  int value;
  int index;
};

void flip_last_element(Call r) {
  if (r.count > 0) r.out<unsigned char>()[r.bytes() - r.bytes() / r.count] ^= 1U;
}

void flip_first_element(Call r) {
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_true_extent(r.type, &lower_bound, &extent);
  r.out<unsigned char>()[lower_bound] ^= 1U;
}

bool at_root(Call r) { return !r.is_inter() && rank_in(r.comm) == r.root; }

bool is_ordered(MPI_Op op) {
  int commute = 1;
  PMPI_Op_commutative(op, &commute);
  return commute == 0;
}

// An allreduce done by hand: `order` maps each step to the rank whose input comes next.
template <class T, class Order, class Combine>
int fold_by_hand(Call r, Order order, Combine combine) {
  const int ranks = size_of(r.comm);
  std::vector<T> all(static_cast<std::size_t>(r.count) * ranks);
  const int code = PMPI_Allgather(r.in<T>(), r.count, r.type, all.data(), r.count, r.type, r.comm);
  for (int i = 0; i < r.count; ++i) {
    T result = all[order(0) * r.count + i];
    for (int step = 1; step < ranks; ++step)
      result = combine(result, all[order(step) * r.count + i]);
    r.out<T>()[i] = result;
  }
  return code;
}

bool is_double_sum(Call r) { return r.is("MPI_Allreduce", MPI_SUM, MPI_DOUBLE) && !r.is_inter(); }

int sum_from_own_rank(Reduction r, const Proceed& /*proceed*/) {
  const auto order = [&](int step) { return (rank_in(r.comm) + step) % size_of(r.comm); };
  return fold_by_hand<double>(r, order, std::plus());
}

int sum_backwards(Reduction r, const Proceed& /*proceed*/) {
  return fold_by_hand<double>(r, [&](int step) { return size_of(r.comm) - 1 - step; }, std::plus());
}

int tie_to_lowest_rank(Reduction r, const Proceed& /*proceed*/) {
  return fold_by_hand<IntPair>(r, std::identity(),
                               [](IntPair a, IntPair b) { return b.value < a.value ? b : a; });
}

int in_reverse_rank_order(Reduction r, const Proceed& proceed) {
  MPI_Comm reversed = MPI_COMM_NULL;
  PMPI_Comm_split(r.comm, 0, -rank_in(r.comm), &reversed);
  r.root = size_of(r.comm) - 1 - r.root;
  r.comm = reversed;
  const int code = proceed(r);
  PMPI_Comm_free(&reversed);
  return code;
}

int one_element_at_a_time(Reduction r, const Proceed& proceed) {
  const int count = r.count;
  r.count = 1;
  int code = MPI_SUCCESS;
  for (int i = 0; i < count && code == MPI_SUCCESS; ++i) {
    code = proceed(r);
    r.sendbuf = r.in<char>() + r.bytes();
    r.recvbuf = r.out<char>() + r.bytes();
  }
  return code;
}

// The elements of a vector of two ints with a stride of three.
bool is_gapped(Call r) {
  int integers = 0;
  int addresses = 0;
  int datatypes = 0;
  int combiner = 0;
  PMPI_Type_get_envelope(r.type, &integers, &addresses, &datatypes, &combiner);
  return combiner == MPI_COMBINER_VECTOR && r.count > 0;
}

const Misbehaviour kDefects[] = {
    {.name = "first-of-several-is-off",
     .applies =
         [](Call r) {
           return r.count > 1 && r.function != "MPI_Exscan" &&
                  (r.function != "MPI_Reduce" || at_root(r));
         },
     .after = flip_first_element},
    {.name = "allreduce-wrong-on-last-rank",
     .applies = [](Call r) { return r.is("MPI_Allreduce", MPI_SUM, MPI_INT) && on_last_rank(); },
     .after = flip_last_element},
    {.name = "allreduce-drops-float-tail",
     .applies = [](Call r) { return r.is("MPI_Allreduce", MPI_PROD, MPI_FLOAT) && r.count > 512; },
     .before = [](Reduction& r) { r.count -= r.count % 16; }},
    {.name = "allreduce-wrong-above-2-mib",
     .applies = [](Call r) { return r.function == "MPI_Allreduce" && r.bytes() > 2 << 20; },
     .after = flip_last_element},
    {.name = "allreduce-modifies-input",
     .applies =
         [](Call r) { return r.is("MPI_Allreduce", MPI_BAND, MPI_UINT16_T) && !r.in_place(); },
     .after = [](Call r) { const_cast<std::uint16_t*>(r.in<std::uint16_t>())[0] ^= 1U; }},
    {.name = "allreduce-of-nothing-writes",
     .applies = [](Call r) { return r.function == "MPI_Allreduce" && r.count == 0; },
     .after = [](Call r) { *r.out<char>() = 0; }},
    {.name = "allreduce-rounds-by-rank", .applies = is_double_sum, .instead = sum_from_own_rank},
    {.name = "allreduce-long-double-as-double",
     .applies = [](Call r) { return r.is("MPI_Allreduce", MPI_SUM, MPI_LONG_DOUBLE); },
     .after =
         [](Call r) {
           auto* const out = r.out<long double>();
           std::transform(out, out + r.count, out,
                          [](long double x) { return static_cast<double>(x); });
         }},
    {.name = "allreduce-wrong-on-three-ranks",
     .applies =
         [](Call r) { return r.is("MPI_Allreduce", MPI_MAX, MPI_DOUBLE) && size_of(r.comm) == 3; },
     .after = flip_last_element},
    {.name = "allreduce-fills-gaps",
     .applies = [](Call r) { return r.function == "MPI_Allreduce" && is_gapped(r); },
     .after = [](Call r) { r.out<int>()[1] = 0; }},
    {.name = "intercomm-allreduce-keeps-own-data",
     .applies =
         [](Call r) {
           return r.is("MPI_Allreduce", MPI_SUM, MPI_INT) && r.is_inter() && size_of(r.comm) == 1;
         },
     .after = [](Call r) { std::memcpy(r.recvbuf, r.sendbuf, r.bytes()); }},
    {.name = "minloc-computes-maximum",
     .applies = [](Call r) { return r.op == MPI_MINLOC; },
     .before = [](Reduction& r) { r.op = MPI_MAXLOC; }},
    {.name = "minloc-tie-to-lowest-rank",
     .applies = [](Call r) { return r.is("MPI_Allreduce", MPI_MINLOC, MPI_2INT) && !r.is_inter(); },
     .instead = tie_to_lowest_rank},
    {.name = "reduce-in-place-wrong-at-root-2",
     .applies =
         [](Call r) {
           return r.is("MPI_Reduce", MPI_BOR, MPI_LONG) && r.root == 2 && r.in_place();
         },
     .before = [](Reduction& r) { std::memset(r.recvbuf, 0, r.bytes()); }},
    {.name = "reduce-writes-off-root",
     .applies =
         [](Call r) {
           return r.is("MPI_Reduce", MPI_SUM, MPI_INT) && !at_root(r) && r.recvbuf != nullptr;
         },
     .after = [](Call r) { *r.out<int>() = *r.in<int>(); }},
    {.name = "reduce-reversed-at-last-root",
     .applies =
         [](Call r) {
           return r.function == "MPI_Reduce" && is_ordered(r.op) && !r.is_inter() &&
                  r.root == size_of(r.comm) - 1;
         },
     .instead = in_reverse_rank_order},
    {.name = "scan-writes-past-end",
     .applies = [](Call r) { return r.is("MPI_Scan", MPI_SUM, MPI_SHORT) && r.count % 2 == 1; },
     .after = [](Call r) { r.out<short>()[r.count] = 0; }},
    {.name = "scan-on-self-copies-nothing",
     .applies = [](Call r) { return r.function == "MPI_Scan" && r.comm == MPI_COMM_SELF; },
     .before = [](Reduction& r) { r.count = 0; }},
    {.name = "scan-wrong-on-offset",
     .applies =
         [](Call r) {
           return r.is("MPI_Scan", MPI_MIN, MPI_OFFSET) || r.is("MPI_Scan", MPI_BOR, MPI_OFFSET);
         },
     .after = flip_last_element},
    {.name = "exscan-includes-own-input",
     .applies = [](Call r) { return r.is("MPI_Exscan", MPI_BXOR, MPI_BYTE); },
     .instead =
         [](Reduction r, const Proceed&) {
           return PMPI_Scan(r.sendbuf, r.recvbuf, r.count, r.type, r.op, r.comm);
         }},
    {.name = "reduce-scatter-wrong-after-empty-block",
     .applies =
         [](Call r) {
           return r.is("MPI_Reduce_scatter", MPI_SUM, MPI_DOUBLE) && rank_in(r.comm) > 0 &&
                  r.recvcounts[rank_in(r.comm) - 1] == 0;
         },
     .after = flip_last_element},
    {.name = "reduce-scatter-block-wrong-near-4-kib",
     .applies =
         [](Call r) {
           return r.function == "MPI_Reduce_scatter_block" && r.bytes() > 4096 && r.bytes() < 5000;
         },
     .after = flip_last_element},
    {.name = "iallreduce-lxor-as-lor",
     .applies = [](Call r) { return r.is("MPI_Iallreduce", MPI_LXOR, MPI_C_BOOL); },
     .before = [](Reduction& r) { r.op = MPI_LOR; }},
    {.name = "iscan-conjugates-product",
     .applies = [](Call r) { return r.is("MPI_Iscan", MPI_PROD, MPI_C_DOUBLE_COMPLEX); },
     .after =
         [](Call r) {
           auto* const out = r.out<std::complex<double>>();
           std::transform(out, out + r.count, out, [](auto z) { return std::conj(z); });
         }},
    {.name = "local-max-of-int16-is-unsigned",
     .applies = [](Call r) { return r.is("MPI_Reduce_local", MPI_MAX, MPI_INT16_T); },
     .before = [](Reduction& r) { r.type = MPI_UINT16_T; }},
    {.name = "local-land-as-band",
     .applies = [](Call r) { return r.is("MPI_Reduce_local", MPI_LAND, MPI_LONG_LONG); },
     .before = [](Reduction& r) { r.op = MPI_BAND; }},
    {.name = "local-skips-unaligned-head",
     .applies =
         [](Call r) {
           return r.is("MPI_Reduce_local", MPI_SUM, MPI_DOUBLE) && r.count >= 32 &&
                  reinterpret_cast<std::uintptr_t>(r.recvbuf) % 16 != 0;
         },
     .before =
         [](Reduction& r) {
           r.sendbuf = r.in<double>() + 1;
           r.recvbuf = r.out<double>() + 1;
           --r.count;
         }},
    {.name = "local-swaps-user-operands",
     .applies =
         [](Call r) {
           return r.function == "MPI_Reduce_local" && is_ordered(r.op) && r.type == MPI_INT &&
                  r.count == 3;
         },
     .instead =
         [](Reduction r, const Proceed&) {
           std::vector<int> copy(r.in<int>(), r.in<int>() + r.count);
           const int code = PMPI_Reduce_local(r.recvbuf, copy.data(), r.count, r.type, r.op);
           std::ranges::copy(copy, r.out<int>());
           return code;
         }},
    {.name = "user-function-gets-another-datatype",
     .applies =
         [](Call r) {
           return r.function == "MPI_Scan" && is_user_defined(r.op) && r.type == MPI_UINT64_T;
         },
     .before = [](Reduction& r) { r.type = MPI_INT64_T; }},
};

const Misbehaviour kOddities[] = {
    {.name = "sums-backwards", .applies = is_double_sum, .instead = sum_backwards},
    {.name = "exscan-scribbles-on-rank-0",
     .applies =
         [](Call r) {
           return r.function == "MPI_Exscan" && !is_user_defined(r.op) && !r.in_place() &&
                  rank_in(r.comm) == 0;
         },
     .after = [](Call r) { std::memset(r.recvbuf, 0x77, r.bytes()); }},
    {.name = "user-function-called-per-element",
     .applies = [](Call r) { return r.function == "MPI_Reduce_local" && is_user_defined(r.op); },
     .instead = one_element_at_a_time},
    {.name = "true-is-minus-one",
     .applies = [](Call r) { return r.is("MPI_Allreduce", MPI_LOR, MPI_INT); },
     .after = [](Call r) { std::replace(r.out<int>(), r.out<int>() + r.count, 1, -1); }},
    {.name = "pair-padding-overwritten",
     .applies = [](Call r) { return r.is("MPI_Allreduce", MPI_MAXLOC, MPI_SHORT_INT); },
     .after =
         [](Call r) {
           for (int i = 0; i < r.count; ++i) r.out<short>()[4 * i + 1] = 0;
         }},
    {.name = "optional-datatype-refused",
     .applies = [](Call r) { return r.type == MPI_DOUBLE_COMPLEX; },
     .instead = [](Reduction, const Proceed&) { return int{MPI_ERR_OP}; }},
};

}  // namespace

const Misbehaviour* misbehaviour_for(const Reduction& reduction) {
  static const Misbehaviour* const chosen = []() -> const Misbehaviour* {
    for (const auto table :
         {std::span<const Misbehaviour>(kDefects), std::span<const Misbehaviour>(kOddities)}) {
      const auto found = std::ranges::find_if(table, active, &Misbehaviour::name);
      if (found != table.end()) return &*found;
    }
    return nullptr;
  }();
  return chosen != nullptr && chosen->applies(reduction) ? chosen : nullptr;
}

}  // namespace fault
