#include "suites/coll/trial.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "suites/coll/layout.hpp"

namespace commtest::suites::coll {
namespace {

using namespace operand;

Operand root_operand(const Peers& peers, int root) {
  const Communicator& groups = peers.groups;
  if (!groups.is_inter() || std::ranges::count(groups.remote, root) > 0)
    return number(groups.address_of(root));
  return root == peers.me ? COMMTEST_CONSTANT(MPI_ROOT) : COMMTEST_CONSTANT(MPI_PROC_NULL);
}

bool receives(const Peers& peers, const Trial& trial) {
  const Collective& collective = *trial.function.collective;
  if (collective.pattern == Pattern::gather) return peers.me == trial.root;
  return !collective.has_root() || std::ranges::count(peers.groups.peers(), trial.root) > 0;
}

Operands arguments_after_buffer(Stage& stage, const Trial& trial, const Layout& layout,
                                bool sends) {
  const Collective& collective = *trial.function.collective;
  const Counts counts = sends ? collective.send : collective.receive;
  const bool is_large = trial.function.large_count;
  const char* const type_name = sends ? "sendtype" : "recvtype";
  if (counts == Counts::one) {
    return {number(layout.counts.front()).as(sends ? "sendcount" : "recvcount"),
            stage.type(*layout.types.front()).as(type_name)};
  }
  const bool in_addresses = is_large || (counts == Counts::w && collective.is_among_neighbours());
  const char* const displacements = collective.send != collective.receive ? "displs"
                                    : sends                               ? "sdispls"
                                                                          : "rdispls";
  Operands types;
  for (std::size_t i = 0; i < layout.blocks.size() && counts == Counts::w; ++i)
    types.push_back(stage.type(*layout.types[i]));
  return {array(is_large ? kCount : kInt, layout.counts).as(sends ? "sendcounts" : "recvcounts"),
          array(in_addresses ? kAint : kInt, layout.displacements).as(displacements),
          counts == Counts::w ? array(kDatatype, types).as(sends ? "sendtypes" : "recvtypes")
                              : stage.type(*layout.types.front()).as(type_name)};
}

Operands null_arguments(Counts counts) {
  if (counts == Counts::one) return {number(0), COMMTEST_CONSTANT(MPI_DATATYPE_NULL)};
  return {null(), null(), counts == Counts::w ? null() : COMMTEST_CONSTANT(MPI_DATATYPE_NULL)};
}

Blocks with_peers(const Layout& layout, const std::function<bool(int peer)>& wanted) {
  Blocks blocks = layout.blocks;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!wanted(layout.edges[i].peer)) blocks[i].bytes = 0;
  }
  return blocks;
}

}  // namespace

harness::TrialKey Trial::key(const Peers& peers) const {
  const Collective& collective = *function.collective;
  const Form& send = typing->send;
  const Form& receive = typing->receive;
  const bool are_unequal = send.per_unit != receive.per_unit || send.whole != receive.whole;
  const bool has_counts = collective.send != Counts::one || collective.receive != Counts::one;
  const char* const counts =
      has_counts
          ? std::array{"even", "growing", "some 0", "mostly 0", "even"}.at(static_cast<int>(spread))
      : are_unequal ? "unequal"
                    : "";
  const bool scatters = collective.pattern == Pattern::scatter;
  harness::TrialKey key = {function.name(),
                           {{"count", units},
                            {"bytes", units * typing->unit},
                            {"counts", counts},
                            {"sendtype", send.text()},
                            {"recvtype", receive.text()},
                            {"type_sizes", are_unequal ? "unequal" : "equal"},
                            {"types", mixed ? "by rank" : "by side"},
                            {"sendbuf", in_place && !scatters ? "MPI_IN_PLACE" : ""},
                            {"recvbuf", in_place && scatters ? "MPI_IN_PLACE" : ""}},
                           {{kSweep, "collective"},
                            {"collective", collective.name},
                            {"mode", function.mode},
                            {"large count", function.large_count},
                            {"typing", typing->name},
                            {"units", units},
                            {"root", root},
                            {"in place", in_place},
                            {"spread", spread},
                            {"nulls", nulls},
                            {"mixed", mixed},
                            {"serial", serial}}};
  if (collective.has_root()) key.arguments.emplace_back("root", root);
  if (at_bottom) {
    key.arguments.emplace_back("buffers", "MPI_BOTTOM");
    key.stored.emplace_back("bottom", 1);
  }
  if (peers.topology) key.stored.emplace_back("topology", *peers.topology);
  return key;
}

Trial Trial::restore(const StoredTrial& stored) {
  return {{&collective_named(stored.text("collective")), stored.choice("mode", Mode::persistent),
           stored.flag("large count")},
          &typing_named(stored.text("typing")),
          stored.number("units", kMostStoredUnits),
          static_cast<int>(stored.number("root", stored.ranks() - 1)),
          stored.flag("in place"),
          stored.choice("spread", Spread::far),
          stored.flag("nulls"),
          stored.flag("mixed"),
          stored.number("serial", std::numeric_limits<int>::max()),
          stored.has("bottom")};
}

const Variable& Exchange::request() {
  static const Variable variable = {kRequest, "request"};
  return variable;
}

Exchange::Exchange(Stage& stage, const Peers& peers, const Trial& trial)
    : stage_(stage), peers_(peers), trial_(trial) {
  const Collective& collective = *trial.function.collective;
  if (collective.pattern == Pattern::broadcast) {
    const bool sends = peers.me == trial.root;
    operands_ = ((sends ? send_ : receive_) = make_side(sends)).arguments;
    operands_[1].name = "count";
    operands_[2].name = "datatype";
  } else {
    operands_ = (send_ = make_side(true)).arguments;
    std::ranges::copy((receive_ = make_side(false)).arguments, std::back_inserter(operands_));
  }
  if (collective.has_root()) operands_.push_back(root_operand(peers, trial.root).as("root"));
  operands_.push_back(peers.comm.as("comm"));
  operands_.back().shown = peers.name;
  if (trial.function.mode == Mode::persistent)
    operands_.push_back(COMMTEST_CONSTANT(MPI_INFO_NULL));
  if (trial.function.mode != Mode::blocking) operands_.push_back(output(request()));
  if (trial.function.mode == Mode::persistent)
    is_sound_ = stage.call(trial.function.name(), operands_);
}

Exchange::Side Exchange::make_side(bool sends) {
  const Collective& collective = *trial_.function.collective;
  const Pattern pattern = collective.pattern;
  const char* const name = pattern == Pattern::broadcast ? "buffer" : sends ? "sendbuf" : "recvbuf";
  const bool in_place = trial_.in_place && (!collective.has_root() || peers_.me == trial_.root);
  const bool is_replaced = in_place && sends == (pattern != Pattern::scatter);
  const bool is_for_root_alone =
      pattern == (sends ? Pattern::scatter : Pattern::gather) && peers_.me != trial_.root;
  const Layout layout = lay_out(peers_, trial_, sends);

  Side side;
  side.arguments = trial_.nulls && (is_replaced || is_for_root_alone)
                       ? null_arguments(sends ? collective.send : collective.receive)
                       : arguments_after_buffer(stage_, trial_, layout, sends);
  side.exists = !is_replaced && !(trial_.nulls && is_for_root_alone);
  side.buffer = side.exists   ? stage_.buffer(name, layout.blocks, sends ? kFiller : kBlank)
                : is_replaced ? COMMTEST_CONSTANT(MPI_IN_PLACE)
                              : null();
  const bool is_at_bottom = trial_.at_bottom && side.exists;
  if (Operand& types = side.arguments.back(); is_at_bottom && types.kind == Operand::Kind::array) {
    for (Operand& type : types.elements) type = bottom_.type(side.buffer, type);
  } else if (is_at_bottom) {
    types = bottom_.type(side.buffer, types);
  }
  side.arguments.insert(side.arguments.begin(),
                        (is_at_bottom ? Bottom::buffer() : side.buffer).as(name));
  if (sends) {
    side.before = side.after = layout.blocks;
  } else if (receives(peers_, trial_)) {
    side.after = with_peers(layout, [](int peer) { return peer != Edge::kNobody; });
    if (in_place) side.before = with_peers(layout, [&](int peer) { return peer == peers_.me; });
    if (in_place && pattern == Pattern::alltoall) side.before = as_sent(layout, peers_, trial_);
  }
  return side;
}

void Exchange::prepare() {
  ++round_;
  if (trial_.function.mode == Mode::persistent) stage_.at_start(round_ + 1);
  for (const Side* side : {&send_, &receive_}) {
    if (side->exists) stage_.load(side->buffer, in_round(side->before, round_));
  }
}

void Exchange::start() {
  prepare();
  if (trial_.function.mode != Mode::persistent) {
    is_sound_ = stage_.call(trial_.function.name(), operands_);
  } else if (is_sound_) {
    is_sound_ = stage_.then("MPI_Start", {in_and_out(request())});
  }
}

void Exchange::finish() {
  if (is_sound_ && trial_.function.mode != Mode::blocking)
    is_sound_ =
        stage_.then("MPI_Wait", {in_and_out(request()), COMMTEST_CONSTANT(MPI_STATUS_IGNORE)});
  for (const Side* side : {&receive_, &send_}) {
    if (is_sound_ && side->exists)
      stage_.expect_blocks(side->buffer, in_round(side->after, round_));
  }
}

void Exchange::free_request() {
  if (is_sound_ && trial_.function.mode == Mode::persistent)
    stage_.then("MPI_Request_free", {in_and_out(request())});
}

void Exchange::perform() {
  const bool is_short = trial_.units * trial_.typing->unit <= 1_KiB;
  const int starts = trial_.function.mode != Mode::persistent ? 1 : is_short ? 3 : 2;
  for (int i = 0; i < starts; ++i) {
    start();
    finish();
  }
  free_request();
  bottom_.free_types();
}

void perform(Stage& stage, const Peers& peers, const Trial& trial) {
  Exchange(stage, peers, trial).perform();
  if (std::ranges::count(empty_typings(), trial.typing) == 0) return;
  // A rank that took part where others did not has left a message, which the next call meets.
  const Trial next = {.function = trial.function,
                      .typing = &typing_named("ints"),
                      .units = 2,
                      .root = trial.root,
                      .serial = trial.serial};
  Exchange(stage, peers, next).perform();
}

}  // namespace commtest::suites::coll
