// Every way to send against every way to receive, across sizes and datatypes.

#include <array>
#include <set>

#include "core/mpi/checks.hpp"
#include "core/mpi/library.hpp"
#include "suites/kit/large.hpp"
#include "suites/kit/sweep.hpp"
#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"
#include "suites/p2p/trial.hpp"

namespace commtest::suites::p2p {
namespace {

using harness::Context;

constexpr int kReceipts = static_cast<int>(Receipt::late_start) + 1;

// On both sides of the eager limits of shared memory, TCP and the usual fabrics.
const Amounts kEagerAmounts = {{0},      {1},         {2},        {3},       {17},
                               {1, 256}, {-1, 1_KiB}, {0, 4_KiB}, {1, 8_KiB}};
const Amounts kLongAmounts = {{1, 16_KiB}, {-1, 64_KiB}, {1, 128_KiB}};

// The axes of messages.
class MessageSweep : public Sweep {
 public:
  MessageSweep(Context& t, const Communicator& comm, const std::string& name, int distance)
      : Sweep(t, comm, name, distance), distance_(distance) {}

  // The lesser choices take turns, in an order that is the same in every run.
  Trial draw(Send send, Mode mode, int receipt, const Typing& typing, Amount amount) {
    constexpr std::array kTags = {0, 1, 77, kLeastTagBound};
    constexpr std::array kSpare = {0, 0, 1, 100};
    Trial trial = {send,
                   mode,
                   static_cast<Receipt>(receipt),
                   &typing,
                   amount.in(typing),
                   distance_,
                   random().one_in(3),
                   random().one_in(2),
                   random().one_in(2),
                   random().one_in(3),
                   random().one_in(3),
                   any_of(kSpare),
                   any_of(kTags),
                   next_serial()};
    const bool may_block = mode == Mode::blocking && send != Send::buffered;
    if (!trial.is_posted() && (send == Send::ready || (distance_ == 0 && may_block)))
      trial.receipt = receipt % 2 == 0 ? Receipt::posted : Receipt::persistent;
    trial.large_count = trial.large_count && mpi::has_symbol(trial.send_function());
    return trial;
  }

  void cover(Send send, const std::vector<Mode>& modes, const Typings& typings,
             const Amounts& amounts) {
    combine({size_of(modes), send >= Send::combined ? 1 : kReceipts, size_of(typings),
             size_of(amounts)},
            [&](const Combination& at) {
              run(draw(send, modes[at[0]], at[1], *typings[at[2]], amounts[at[3]]));
            });
  }

  // Each mode with each amount.
  void each(Send send, const std::vector<Mode>& modes, const Typings& typings,
            const Amounts& amounts) {
    for (const Mode mode : modes) {
      for (const Amount amount : amounts) {
        const int receipt = random().below(kReceipts);
        run(draw(send, mode, receipt, *any_of(typings), amount));
      }
    }
  }

  // Each mode and each kind of receive with the largest tag, and from MPI_BOTTOM.
  void at_limits(Send send, const std::vector<Mode>& modes) {
    const Amounts amounts = {{3}, {1, 70_KiB}};
    const int tag = largest_tag(context());
    for (const bool at_bottom : {false, true}) {
      combine({size_of(modes), send >= Send::combined ? 1 : kReceipts, size_of(amounts), 2},
              [&](const Combination& at) {
                Trial trial =
                    draw(send, modes[at[0]], at[1], *any_of(cheap_typings()), amounts[at[2]]);
                trial.any_tag = at[3] == 1;
                trial.at_bottom = at_bottom;
                trial.backwards = false;  // odd ranks send one tag less
                if (!at_bottom) trial.tag = tag;
                run(trial);
              });
    }
  }

  void run(const Trial& trial) {
    if (const auto stage = begin(trial.key()))
      perform(*stage, trial, comm(), trial.route(groups(), context().rank()));
  }

 private:
  int distance_;
};

// A wildcard must not meet the next sweep's messages, which come from other ranks.
void sweep_on(Context& t, const CommShape& shape, int distance,
              const std::function<void(MessageSweep&)>& body) {
  with_communicator(t, shape, [&](const Communicator& comm) {
    MessageSweep sweep(t, comm, shape.name, distance);
    body(sweep);
    PMPI_Barrier(MPI_COMM_WORLD);
  });
}

struct Family {
  const char* id;
  Send send;
  std::vector<Mode> modes;
  const char* calls;
  const char* source;
  std::vector<std::string> symbols;
};

std::vector<Family> families() {
  const std::vector all = {Mode::blocking, Mode::nonblocking, Mode::persistent};
  const char* const modes = "Communication Modes";
  return {
      {"p2p.send", Send::standard, all, "MPI_Send, MPI_Isend and MPI_Send_init",
       "Blocking Send and Receive Operations"},
      {"p2p.ssend", Send::synchronous, all, "MPI_Ssend, MPI_Issend and MPI_Ssend_init", modes},
      {"p2p.bsend", Send::buffered, all, "MPI_Bsend, MPI_Ibsend and MPI_Bsend_init", modes},
      {"p2p.rsend", Send::ready, all, "MPI_Rsend, MPI_Irsend and MPI_Rsend_init", modes},
      {"p2p.sendrecv", Send::combined, {Mode::blocking}, "MPI_Sendrecv", "Blocking Send-Receive"},
      {"p2p.sendrecv_replace",
       Send::replacing,
       {Mode::blocking},
       "MPI_Sendrecv_replace",
       "Blocking Send-Receive"},
      {"p2p.isendrecv",
       Send::combined,
       {Mode::nonblocking},
       "MPI_Isendrecv",
       "Communication Initiation",
       {"MPI_Isendrecv"}},
      {"p2p.isendrecv_replace",
       Send::replacing,
       {Mode::nonblocking},
       "MPI_Isendrecv_replace",
       "Communication Initiation",
       {"MPI_Isendrecv_replace"}},
  };
}

// Neighbouring ranks share a host if any do, and ranks half the world apart do not.
void across_sizes(Context& t, const Family& family) {
  for (const int distance : std::set{1, t.size() / 2}) {
    sweep_on(t, shape::world(), distance, [&](MessageSweep& sweep) {
      sweep.cover(family.send, family.modes, all_typings(), kEagerAmounts);
      if (distance == 1) sweep.cover(family.send, family.modes, all_typings(), {kLongAmounts[1]});
      sweep.cover(family.send, family.modes, cheap_typings(), kLongAmounts);
      sweep.each(family.send, family.modes, cheap_typings(),
                 {{1, distance == 1 ? 300_KiB : 1_MiB}});
      sweep.each(family.send, {family.modes.front()}, cheap_typings(),
                 {{3, distance == 1 ? 4_MiB : 2_MiB}});
      sweep.at_limits(family.send, family.modes);
    });
  }
}

void on_other_communicators(Context& t, const Family& family) {
  std::vector<std::pair<CommShape, int>> places = {{shape::self(), 0}, {shape::world(), 0}};
  if (t.size() > 1) {
    places.insert(places.end(),
                  {{shape::duplicate_of(shape::reversed()), 1}, {shape::inter(t.size() / 2), 1}});
  }
  for (const auto& [place, distance] : places) {
    sweep_on(t, place, distance, [&](MessageSweep& sweep) {
      sweep.cover(family.send, family.modes, typings_named({"ints", "ints to vectors", "shifted"}),
                  {{0}, {5}, {1, 5_KiB}});
      sweep.each(family.send, family.modes, cheap_typings(), {{1, 130_KiB}});
      sweep.each(family.send, family.modes, empty_typings(), {{2}});
    });
  }
}

harness::Case large_message(const char* id, const char* claim, Send send, const char* typing,
                            bool large_count) {
  const harness::Case test = {
      .id = id,
      .claim = claim,
      .source = "Message Data",
      .needs = {.symbols = large_count ? std::vector<std::string>{"MPI_Send_c"}
                                       : std::vector<std::string>()}};
  return large_case(
      test, 2, send == Send::standard ? 3 : 5, [=](Context& t, const Communicator& pair) {
        MessageSweep sweep(t, pair, "a communicator of 2 ranks", 1);
        for (const auto& [mode, receipt] : {std::pair(Mode::blocking, Receipt::matched),
                                            std::pair(Mode::nonblocking, Receipt::posted)}) {
          Trial trial = sweep.draw(send, mode, static_cast<int>(receipt), typing_named(typing),
                                   {1021, kTwoGiB});
          trial.large_count = large_count;
          sweep.run(trial);
          if (trial.is_exchange()) break;
        }
      });
}

}  // namespace

harness::Cases sweep_cases() {
  harness::Cases cases;
  for (const Family& family : families()) {
    cases.push_back(
        {.id = std::string(family.id) + ".sizes",
         .claim = fmt::format(
             "From 0 bytes to 4 MiB, the data and the status are right with {}, near and far, "
             "for any datatypes of one signature, any kind of receive, the largest tag and "
             "MPI_BOTTOM.",
             family.calls),
         .source = family.source,
         .needs = {.ranks = 2, .symbols = family.symbols},
         .run = [family](Context& t) { across_sizes(t, family); }});
    cases.push_back(
        {.id = std::string(family.id) + ".communicators",
         .claim = fmt::format("With {}, a rank reaches itself, a reordered communicator and the "
                              "other group of an intercommunicator.",
                              family.calls),
         .source = family.source,
         .needs = {.symbols = family.symbols},
         .run = [family](Context& t) { on_other_communicators(t, family); }});
  }
  return cases;
}

harness::Cases large_cases() {
  return {
      large_message("p2p.send.large_total",
                    "A message of more than 2^31 bytes arrives whole, and its status counts it.",
                    Send::standard, "doubles", false),
      large_message("p2p.send.large_type",
                    "So does one that is a single element of a derived datatype.", Send::standard,
                    "ints to one element", false),
      large_message("p2p.send.large_gaps", "So does one whose datatypes have gaps.", Send::standard,
                    "long runs", false),
      large_message(
          "p2p.send.large_count",
          "The _c calls move more than 2^31 elements, which MPI_Get_count calls undefined.",
          Send::standard, "bytes", true),
      large_message("p2p.sendrecv_replace.large_total",
                    "MPI_Sendrecv_replace exchanges more than 2^31 bytes.", Send::replacing,
                    "doubles", false),
      large_message("p2p.sendrecv.large_count", "MPI_Sendrecv_c exchanges more than 2^31 elements.",
                    Send::combined, "bytes", true),
  };
}

}  // namespace commtest::suites::p2p
