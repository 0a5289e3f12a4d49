// The calls of one trial, and what must come of them.

#include <cstddef>

#include "suites/kit/bottom.hpp"
#include "suites/p2p/trial.hpp"

namespace commtest::suites::p2p {
namespace {

using namespace operand;

constexpr int kSignalTag = 32000;  // no trial's

const Variable kSendRequest = {kRequest, "send_request"};
const Variable kReceiveRequest = {kRequest, "request"};
const Variable kTheStatus = {kStatus, "status"};
const Variable kTheMessage = {kMessage, "message"};
const Variable kFlag = {kInt, "flag"};

Operands operator+(Operands some, const Operands& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

class Transfer {
 public:
  Transfer(Stage& stage, const Trial& trial, const Operand& comm, const Route& route)
      : stage_(stage),
        trial_(trial),
        comm_(comm),
        route_(route),
        is_replacing_(trial.send == Send::replacing),
        sent_((trial.swapped ? trial.typing->receive : trial.typing->send)
                  .describe(trial.units, true)),
        room_(is_replacing_ ? sent_
                            : (trial.swapped ? trial.typing->send : trial.typing->receive)
                                  .describe(trial.units + trial.spare, true)) {
    if (route.from)
      recvbuf_ = stage.buffer("recvbuf", {elements_of(*room_.type, room_.count)}, kBlank);
    if (route.to)
      sendbuf_ = is_replacing_ ? recvbuf_ : stage.buffer("sendbuf", outgoing(), kFiller);
  }

  void exchange() {
    const bool is_blocking = trial_.mode == Mode::blocking;
    Operands operands = send_operands();
    operands.pop_back();
    stage_.load(sendbuf_, outgoing());
    if (!stage_.call(trial_.send_function(),
                     operands + (is_replacing_ ? Operands() : receive_buffer()) + envelope() +
                         Operands{output(is_blocking ? kTheStatus : kReceiveRequest)}) ||
        !(is_blocking || wait_for_receive())) {
      return;
    }
    check_arrival();
    if (!is_replacing_) stage_.expect_blocks(sendbuf_, outgoing());
  }

  void send_and_receive() {
    const bool sends_again = trial_.mode == Mode::persistent;
    const bool receives_again =
        trial_.receipt == Receipt::persistent || trial_.receipt == Receipt::late_start;
    const int rounds = sends_again || receives_again ? 2 : 1;
    const bool attaches = route_.to && trial_.send == Send::buffered;
    const Block attached = anything(rounds * (2 * outgoing().front().bytes + 4_KiB));
    const Operand memory = attaches ? stage_.buffer("attached", {attached}, kBlank) : Operand();
    if (attaches) stage_.then("MPI_Buffer_attach", {memory, number(attached.bytes)});
    if (route_.to && sends_again)
      stage_.call(trial_.send_function(), send_operands() + Operands{output(kSendRequest)});
    if (route_.from && receives_again) post();

    for (round_ = 0; round_ < rounds; ++round_) {
      if (rounds > 1) stage_.at_start(round_ + 1);
      if (route_.from && trial_.is_posted()) start_receive(receives_again);
      if (trial_.is_posted() && !route_.is_to_self) signal();
      const bool is_sending = route_.to && start_send();
      if (route_.from && receive(receives_again)) check_arrival();
      if (is_sending) finish_send();
    }

    if (route_.to && sends_again) stage_.then("MPI_Request_free", {in_and_out(kSendRequest)});
    if (route_.from && receives_again)
      stage_.then("MPI_Request_free", {in_and_out(kReceiveRequest)});
    if (!attaches) return;
    stage_.then("MPI_Buffer_detach", {output({kPointer, "address"}), output({kInt, "size"})});
    stage_.expect_blocks(memory, {attached});
  }

  void free_types() { bottom_.free_types(); }

 private:
  // So that in an exchange the two directions have different tags.
  int tag_from(int rank) const { return trial_.tag == 0 ? rank % 2 : trial_.tag - rank % 2; }

  Blocks message_to(int rank, const Model& type) const {
    const std::int64_t bytes = sent_.count * sent_.type->map.size;
    return in_round({{&type, bytes, 0, seed_of({trial_.serial, rank})}}, round_);
  }
  Blocks outgoing() const { return message_to(route_.to.value_or(0), *sent_.type); }

  Operands data(const Operand& buffer, const Description& elements, const char* count_name,
                const char* type_name) {
    const Operand count = number(elements.count).as(count_name);
    const Operand type = stage_.type(*elements.type).as(type_name);
    if (!trial_.at_bottom) return {buffer, count, type};
    return {Bottom::buffer().as("buf"), count, bottom_.type(buffer, type)};
  }

  Operands send_operands() {
    return data(sendbuf_, sent_, "count", "datatype") +
           Operands{number(*route_.to).as("dest"), number(tag_from(route_.me)).as("tag"),
                    comm_.as("comm")};
  }

  Operands receive_buffer() { return data(recvbuf_, room_, "recvcount", "recvtype"); }

  Operands envelope() const {
    return {
        (trial_.any_source ? COMMTEST_CONSTANT(MPI_ANY_SOURCE) : number(*route_.from)).as("source"),
        (trial_.any_tag ? COMMTEST_CONSTANT(MPI_ANY_TAG) : number(tag_from(*route_.from)))
            .as("recvtag"),
        comm_.as("comm")};
  }

  // From the receiver, whose receive is posted, to the sender.
  void signal() {
    const Operands rest = {number(0), COMMTEST_CONSTANT(MPI_INT),
                           number(route_.to ? *route_.to : *route_.from), number(kSignalTag),
                           comm_};
    if (route_.from) stage_.invoke(Stage::Role::signal, "MPI_Send", Operands{null()} + rest);
    if (route_.to)
      stage_.invoke(Stage::Role::signal, "MPI_Recv",
                    Operands{null()} + rest + Operands{COMMTEST_CONSTANT(MPI_STATUS_IGNORE)});
  }

  // Returns whether the send has yet to be completed. Once it is, its buffer is wiped at once.
  bool start_send() {
    stage_.load(sendbuf_, outgoing());
    if (trial_.mode == Mode::persistent)
      return stage_.then("MPI_Start", {in_and_out(kSendRequest)});
    if (trial_.mode == Mode::nonblocking)
      return stage_.call(trial_.send_function(), send_operands() + Operands{output(kSendRequest)});
    if (stage_.call(trial_.send_function(), send_operands()))
      stage_.expect_blocks(sendbuf_, outgoing());
    return false;
  }

  void finish_send() {
    if (stage_.then("MPI_Wait", {in_and_out(kSendRequest), COMMTEST_CONSTANT(MPI_STATUS_IGNORE)}))
      stage_.expect_blocks(sendbuf_, outgoing());
  }

  bool post() {
    return stage_.call(trial_.receive_function(),
                       receive_buffer() + envelope() + Operands{output(kReceiveRequest)});
  }

  bool start_receive(bool is_persistent) {
    return is_persistent ? stage_.then("MPI_Start", {in_and_out(kReceiveRequest)}) : post();
  }

  bool wait_for_receive() {
    return stage_.then("MPI_Wait", {in_and_out(kReceiveRequest), output(kTheStatus)});
  }

  bool probe() {
    const Receipt receipt = trial_.receipt;
    const bool matches = receipt == Receipt::matched || receipt == Receipt::polled_match;
    const bool polls = receipt == Receipt::polled || receipt == Receipt::polled_match;
    Operands operands = envelope();
    if (polls) operands.push_back(output(kFlag));
    if (matches) operands.push_back(output(kTheMessage));
    operands.push_back(output(kTheStatus));
    const std::string function = name_of_form(matches ? "MPI_Mprobe" : "MPI_Probe",
                                              polls ? Mode::nonblocking : Mode::blocking, false);
    const Stage::Role role = receipt == Receipt::late_start ? Stage::Role::aiding
                             : polls                        ? Stage::Role::polled
                                                            : Stage::Role::judged;
    if (!stage_.invoke(role, function, operands)) return false;
    if (receipt != Receipt::late_start) check_status();
    return true;
  }

  bool receive(bool is_persistent) {
    const std::string function = trial_.receive_function();
    if (trial_.is_posted()) return wait_for_receive();
    if (trial_.receipt != Receipt::blocking && !probe()) return false;
    switch (trial_.receipt) {
      case Receipt::matched:
        return stage_.call(
            function, receive_buffer() + Operands{in_and_out(kTheMessage), output(kTheStatus)});
      case Receipt::polled_match:
        return stage_.call(function, receive_buffer() + Operands{in_and_out(kTheMessage),
                                                                 output(kReceiveRequest)}) &&
               wait_for_receive();
      case Receipt::polled:
      case Receipt::late_start:
        return start_receive(is_persistent) && wait_for_receive();
      default:
        return stage_.call(function, receive_buffer() + envelope() + Operands{output(kTheStatus)});
    }
  }

  // The standard does not say what the status of MPI_Isendrecv holds.
  void check_status() {
    stage_.only_warn(trial_.is_exchange() && trial_.mode != Mode::blocking);
    stage_.expect("MPI_SOURCE", field(kTheStatus, "MPI_SOURCE", offsetof(MPI_Status, MPI_SOURCE)),
                  number(*route_.from), ProblemKind::wrong_value);
    stage_.expect("MPI_TAG", field(kTheStatus, "MPI_TAG", offsetof(MPI_Status, MPI_TAG)),
                  number(tag_from(*route_.from)), ProblemKind::wrong_value);
    const TypeMap& sent = sent_.type->map;
    stage_.expect_count(*room_.type, sent_.count * sent.size, sent_.count * sent.elements());
    stage_.only_warn(false);
  }

  void check_arrival() {
    stage_.expect_blocks(recvbuf_, message_to(route_.me, *room_.type));
    check_status();
  }

  Stage& stage_;
  const Trial& trial_;
  const Operand& comm_;
  Route route_;
  bool is_replacing_;
  Description sent_;
  Description room_;
  Operand sendbuf_;
  Operand recvbuf_;
  Bottom bottom_{stage_};
  int round_ = 0;
};

}  // namespace

void perform(Stage& stage, const Trial& trial, const Operand& comm, const Route& route) {
  if (!route.to && !route.from) return;
  Transfer transfer(stage, trial, comm, route);
  trial.is_exchange() ? transfer.exchange() : transfer.send_and_receive();
  transfer.free_types();
}

}  // namespace commtest::suites::p2p
