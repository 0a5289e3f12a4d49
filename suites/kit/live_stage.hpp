#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "suites/kit/stage.hpp"

namespace commtest::kit {

// The stage on which the library is really called.
class LiveStage : public Stage {
 public:
  // With no trial of its own, its calls belong to whichever the case is in.
  explicit LiveStage(harness::Context& t, std::optional<harness::Trial> trial = std::nullopt);
  ~LiveStage() override;

  bool invoke(Role role, const std::string& function, const Operands& operands) override;
  void at_start(int start) override;
  void set(const Variable& variable, std::int64_t value) override;
  bool expect(const char* what, const Operand& observed, const Operand& expected,
              ProblemKind kind) override;
  bool expect_at_most(const char* what, const Operand& observed, const Operand& most) override;
  Operand buffer(const char* name, const Blocks& room, std::byte background) override;
  Operand buffer_at(const char* name, const Operand& address, std::int64_t bytes) override;
  void load(const Operand& buffer, const Blocks& blocks) override;
  void expect_blocks(const Operand& buffer, const Blocks& blocks) override;
  void load_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) override;
  void expect_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) override;
  void only_warn(bool holds) override { t_.only_warn(holds); }

  bool has_failed() const { return has_failed_; }

  // For the checks that a suite makes itself: what it finds from now on is this trial's.
  void enter();
  // For a suite that words the error codes of its calls itself.
  std::function<void(harness::Symptom)> on_error;

  // For the calls that a case makes itself.
  template <class T>
  T& variable(const Variable& which) {
    return *reinterpret_cast<T*>(storage_of(which));
  }
  MPI_Datatype handle_of(const Model& model);  // it lives until free_types()

 private:
  // All that the library is given addresses in.
  struct Memory {
    std::map<std::string, std::vector<std::byte>> variables;
    std::list<std::vector<std::byte>> arrays;  // a request may go on using them
    std::map<std::string, Space> spaces;
  };

  void keep_memory();
  std::int64_t word_of(const Operand& operand);
  std::byte* storage_of(const Variable& variable);
  std::string describe(const Operand& operand);
  bool fail(harness::Symptom symptom);

  harness::Context& t_;
  std::optional<harness::Trial> trial_;
  const char* judged_ = nullptr;  // the name of the call that later checks are about
  Operands operands_;             // its
  const char* set_up_ = "";       // until there is one, they are about this last call
  Memory memory_;
  bool has_failed_ = false;
  bool has_had_error_ = false;  // as a call's code
};

}  // namespace commtest::kit
