#pragma once

#include <list>
#include <map>
#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "suites/kit/stage.hpp"

namespace commtest::kit {

// The stage on which the library is really called.
class Performance : public Stage {
 public:
  // Every problem gets these. They must be the same on all ranks that take part.
  Performance(harness::Context& t, harness::Arguments arguments = {},
              harness::Arguments trial = {});
  ~Performance() override;

  bool invoke(Role role, const std::string& function, const Operands& operands) override;
  void set(const Variable& variable, std::int64_t value) override;
  bool expect(const char* what, const Operand& observed, const Operand& expected,
              ProblemKind kind) override;
  bool expect_at_most(const char* what, const Operand& observed, const Operand& most) override;
  Operand buffer(const char* name, const Blocks& room, std::byte background) override;
  void load(const Operand& buffer, const Blocks& blocks) override;
  void expect_blocks(const Operand& buffer, const Blocks& blocks) override;
  void load_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) override;
  void expect_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) override;

  bool has_failed() const { return has_failed_; }

  // For the calls that a case makes itself.
  template <class T>
  T& variable(const Variable& which) {
    return *reinterpret_cast<T*>(storage_of(which));
  }
  MPI_Datatype handle_of(const Model& model);  // it lives until free_types()

 private:
  std::int64_t word_of(const Operand& operand);
  std::byte* storage_of(const Variable& variable);
  std::string describe(const Operand& operand);
  bool fail(harness::Symptom symptom);

  harness::Context& t_;
  harness::Call call_;  // the one that is judged
  Operands operands_;   // its
  std::string label_;   // all but the function's name
  std::map<std::string, std::vector<std::byte>> variables_;
  std::list<std::vector<std::byte>> arrays_;  // a request may go on using them
  std::map<std::string, Space> spaces_;
  bool has_failed_ = false;
};

}  // namespace commtest::kit
