// A stored trial of a reduction as C.

#include <fmt/format.h>

#include "suites/kit/transcript.hpp"
#include "suites/op/suite.hpp"
#include "suites/op/trial.hpp"
#include "suites/op/written_kernel.hpp"

namespace commtest::suites::op {
namespace {

// What one rank does and must get.
struct Part {
  Role role;
  std::vector<Value> input;
  std::vector<Value> previous;  // in the output buffer, for MPI_Reduce_local
  std::vector<Value> result;
};

class WrittenVectors : public Vectors {
 public:
  WrittenVectors(Stage& stage, const WrittenKernel& written, const Trial& trial, const Part& part)
      : stage_(stage),
        written_(written),
        part_(part),
        role_(part.role),
        room_(role_.in_place ? role_.supplied : role_.received),
        is_local_(trial.route.function->call == Call::local) {
    if (!role_.in_place) {
      verbatim(stage, fmt::format("char *sendbuf = guarded({}, {});", role_.supplied,
                                  kSendSkews.at(trial.variant) * trial.kernel.type->alignment()));
    }
    verbatim(stage, fmt::format("char *recvbuf = guarded({}, {});", room_,
                                kReceiveSkews.at(trial.variant) * trial.kernel.type->alignment()));
  }

  Operand sendbuf() const override { return operand::constant("sendbuf", 0); }
  Operand recvbuf() const override { return operand::constant("recvbuf", 0); }

  // A second start gets the columns one further on.
  void load(int start) override {
    verbatim(stage_, fmt::format("fill({}, {}, {}, {});", role_.in_place ? "recvbuf" : "sendbuf",
                                 role_.supplied, start, written_.values(part_.input)));
    if (is_local_)
      verbatim(stage_,
               fmt::format("fill(recvbuf, {}, 0, {});", room_, written_.values(part_.previous)));
  }

  void check(int start) override {
    const bool has_result = role_.output == Role::Output::result;
    verbatim(
        stage_,
        fmt::format("check(\"recvbuf\", recvbuf, {}, {}, {}, {});", has_result ? role_.received : 0,
                    role_.output == Role::Output::insignificant ? 0 : room_, role_.first + start,
                    has_result ? written_.values(part_.result) : "NULL"));
    if (!role_.in_place) {
      verbatim(stage_, fmt::format("check(\"sendbuf\", sendbuf, {0}, {0}, {1}, {2});",
                                   role_.supplied, start, written_.values(part_.input)));
    }
  }

 private:
  Stage& stage_;
  const WrittenKernel& written_;
  const Part& part_;
  const Role& role_;
  std::int64_t room_;
  bool is_local_;
};

class ProgramWriter {
 public:
  explicit ProgramWriter(const StoredTrial& stored)
      : stored_(stored),
        written_(stored),
        function_{.call = stored.choice("call", Call::local),
                  .mode = stored.choice("mode", Mode::persistent),
                  .large_count = stored.flag("large count")},
        trial_{written_.kernel(),
               {&function_, static_cast<int>(stored.number("root", stored.ranks() - 1)),
                stored.flag("in place")},
               {stored.number("elements", kMostStoredUnits) - 1,
                stored.number("bytes", kMostStoredUnits)},
               static_cast<int>(stored.number("variant", kVariants - 1))} {
    function_.name = name_of_form(name_of(function_.call), function_.mode, function_.large_count);
  }

  harness::Program write() const {
    harness::Program program =
        transcribe(stored_.ranks(), [&](Stage& stage, int rank) { write_rank(stage, rank); });
    program.definitions = written_.definitions();
    return program;
  }

 private:
  Part part_of(const Groups& groups, int rank) const {
    const bool local = function_.call == Call::local;
    const op::Operands sent = local ? op::Operands{2, 0, rank} : groups.local;
    const op::Operands received = local ? op::Operands{2, 1, rank} : groups.remote.value_or(sent);
    const Oracle giving(trial_.kernel, sent);
    const Oracle taking(trial_.kernel, received);
    Part part = {role_in(trial_, groups)};
    for (int column = 0; column < WrittenKernel::kColumns; ++column) {
      part.input.push_back(giving.operands(Fold::all, written_.position_of(column))[sent.mine]);
      part.previous.push_back(
          taking.operands(Fold::all, written_.position_of(column))[received.mine]);
      const std::vector<Value> operands =
          taking.operands(part.role.fold, written_.position_of(column));
      part.result.push_back(operands.empty() ? Value() : fold_values(trial_.kernel, operands));
    }
    return part;
  }

  void write_rank(Stage& stage, int rank) const {
    const Handles handles = {written_.datatype(stage), written_.op(stage),
                             stored_.communicator(stage, rank)};
    const Communicator members = stored_.groups_of(rank);
    if (members.local.empty()) return;
    const Part part = part_of(Groups(members, rank), rank);
    WrittenVectors vectors(stage, written_, trial_, part);
    perform(stage, trial_, part.role, handles, vectors);
  }

  const StoredTrial& stored_;
  WrittenKernel written_;
  Function function_;
  Trial trial_;
};

}  // namespace

harness::Program program_for(const StoredTrial& stored) { return ProgramWriter(stored).write(); }

}  // namespace commtest::suites::op
