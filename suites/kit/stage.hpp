#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/problem.hpp"
#include "suites/kit/operand.hpp"
#include "suites/kit/space.hpp"

namespace commtest::kit {

// Where one rank performs one trial of a sweep. A LiveStage makes the calls and judges them; a
// Transcript writes them down as C. So what `repro` prints is the trial itself.
class Stage {
 public:
  static constexpr int kAnyByte = -1;

  enum class Role {
    judged,  // later checks are about this call
    aiding,  // it must succeed too, as when it completes the one that is judged
    polled,  // judged, and repeated until it sets the variable `flag`
    signal,  // it only orders the ranks, so no layer is to see it
  };

  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  // Each returns whether the call succeeded.
  bool call(const std::string& function, const Operands& operands) {
    return invoke(Role::judged, function, operands);
  }
  bool then(const std::string& function, const Operands& operands) {
    return invoke(Role::aiding, function, operands);
  }
  virtual bool invoke(Role role, const std::string& function, const Operands& operands) = 0;

  // What follows is in or after this start of a persistent request, counted from 1.
  virtual void at_start(int /*start*/) {}

  virtual void set(const Variable& variable, std::int64_t value) = 0;

  // `what` is a noun, as in "extent". Each returns whether it held.
  virtual bool expect(const char* what, const Operand& observed, const Operand& expected,
                      ProblemKind kind) = 0;
  virtual bool expect_at_most(const char* what, const Operand& observed, const Operand& most) = 0;

  // A guarded buffer with room for these blocks; `background` is kBlank or kFiller.
  virtual Operand buffer(const char* name, const Blocks& room, std::byte background) = 0;
  // The same without guards, in memory that is someone else's, such as a window. It starts blank.
  virtual Operand buffer_at(const char* name, const Operand& address, std::int64_t bytes) = 0;
  virtual void load(const Operand& buffer, const Blocks& blocks) = 0;
  // It must hold these and nothing else. Afterwards it is empty.
  virtual void expect_blocks(const Operand& buffer, const Blocks& blocks) = 0;

  // Bytes one by one, from an offset on. Any may be kAnyByte.
  virtual void load_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) = 0;
  virtual void expect_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) = 0;
  // As that of the Context. A written program fails on a warning too.
  virtual void only_warn(bool /*holds*/) {}

  // A committed datatype, made when it is first asked for. Its old types are freed at once.
  Operand type(const Model& model);
  // The same, with the constructors under judgement; in their large-count forms if asked for.
  // Returns whether it could be made.
  bool construct(const Model& model, bool large_count = false);
  void free_types();

  // What the variable `status` must say of a message of so much data, for a receive of this type.
  // Without `elements`, MPI_Get_elements is not asked. `large_count` asks the _c forms too.
  void expect_count(const Model& model, std::int64_t bytes, std::optional<std::int64_t> elements,
                    bool large_count = false);

 private:
  Operand construct(const Recipe& recipe, Role role, bool large_count, bool& is_sound);
  bool make(const Model& model, Role role, bool large_count);

  std::map<const Model*, Operand> types_;
  int constructed_ = 0;
};

}  // namespace commtest::kit
