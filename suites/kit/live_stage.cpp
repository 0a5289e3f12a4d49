#include "suites/kit/live_stage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <unordered_map>

#include "core/mpi/checks.hpp"
#include "core/mpi/optional.hpp"

namespace commtest::kit {
namespace {

// Every parameter of MPI is an integer or a pointer, and on 64-bit Linux each takes one word, of
// which a function ignores those that it has no use for.
using Word = std::int64_t;
static_assert(sizeof(void*) == sizeof(Word));
using Words = std::array<Word, 13>;
using AnyFunction = int(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                        Word);

constexpr std::byte kSpoilt{0x5a};
constexpr std::size_t kMostKept = 16;  // stages whose memory outlives them

// The name is never destroyed: the exit handler reports it if the library calls exit().
std::pair<const char*, AnyFunction*> function_named(const std::string& name) {
  static auto& found = *new std::unordered_map<std::string, AnyFunction*>;
  const auto [entry, is_new] = found.try_emplace(name);
  if (is_new) entry->second = mpi::optional_function<AnyFunction>(name);
  if (entry->second == nullptr) throw std::runtime_error("the library has no " + name);
  return {entry->first.c_str(), entry->second};
}

Word load_word(const std::byte* from, int width) {
  Word wide = 0;
  std::int32_t narrow = 0;
  std::memcpy(width == sizeof wide ? static_cast<void*>(&wide) : &narrow, from, width);
  return width == sizeof wide ? wide : narrow;
}

void store_word(std::byte* to, int width, Word wide) {
  const auto narrow = static_cast<std::int32_t>(wide);
  std::memcpy(to, width == sizeof wide ? static_cast<const void*>(&wide) : &narrow, width);
}

// Of a call that aids the judged one, once that has been made.
harness::TrialStep step_of(Stage::Role role, const std::string& function) {
  using enum harness::TrialStep;
  if (function == "MPI_Start") return start;
  if (function == "MPI_Wait" || role == Stage::Role::signal) return wait;
  if (function.starts_with("MPI_Get_")) return check;
  if (function.ends_with("_free") || function.ends_with("_detach")) return clean_up;
  return function.starts_with("MPI_Win_") ? wait : set_up;
}

// What is there in place of the bytes that were expected.
const char* byte_rule(const Numbers& bytes, const std::byte* found) {
  std::vector<int> wanted;
  std::vector<int> present;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == Stage::kAnyByte || std::byte(bytes[i]) == found[i]) continue;
    wanted.push_back(static_cast<int>(bytes[i]));
    present.push_back(static_cast<int>(found[i]));
  }
  const auto all_are = [&](int byte) {
    return std::ranges::count(present, byte) == std::ssize(present);
  };
  if (all_are(static_cast<int>(kBlank))) return "untouched";
  if (all_are(0xff)) return "sign-extended";
  std::ranges::sort(wanted);
  std::ranges::sort(present);
  return wanted == present ? "bytes-reordered" : "other-bytes";
}

}  // namespace

LiveStage::LiveStage(harness::Context& t, std::optional<harness::Trial> trial)
    : t_(t), trial_(std::move(trial)) {
  enter();
}

LiveStage::~LiveStage() {
  if (std::uncaught_exceptions() == 0) free_types();
  if (has_had_error_) keep_memory();
}

// A library may go on with an operation after it has returned an error for it. What it then writes
// must not land in the heap or in a later trial's buffer.
void LiveStage::keep_memory() {
  static auto& kept = *new std::list<Memory>;
  kept.push_back(std::move(memory_));
  if (kept.size() > kMostKept) kept.pop_front();
}

void LiveStage::enter() {
  if (trial_) trial_->enter();
}

void LiveStage::at_start(int start) {
  enter();
  t_.at_start(start);
}

bool LiveStage::invoke(Role role, const std::string& function, const Operands& operands) {
  Words words{};
  for (std::size_t i = 0; i < operands.size(); ++i) words.at(i) = word_of(operands[i]);
  const auto [name, address] = function_named(role == Role::signal ? "P" + function : function);
  enter();
  if (role == Role::judged || role == Role::polled) {
    if (!on_error) operands_ = operands;
    t_.entering(judged_ = name);
  } else if (judged_ == nullptr) {
    t_.setting_up(set_up_ = function_named(function).first);
  } else {
    t_.setting_up(judged_, step_of(role, function));
  }
  int code = std::apply(address, words);
  while (role == Role::polled && code == MPI_SUCCESS && variable<int>({kInt, "flag"}) == 0)
    code = std::apply(address, words);
  // To use such a request would end the job, and tell far less.
  const auto is_unset_request = [&](const Operand& operand) {
    if (operand.kind != Operand::Kind::output ||
        std::string_view(operand.variable.type.name) != kRequest.name)
      return false;
    const std::byte* const handle = storage_of(operand.variable);
    return std::count(handle, handle + kRequest.width, kSpoilt) == kRequest.width;
  };
  if (code == MPI_SUCCESS && role == Role::judged &&
      std::ranges::any_of(operands, is_unset_request))
    return fail({ProblemKind::wrong_handle, "gives no request"});
  if (code == MPI_SUCCESS) return role == Role::signal || t_.passed();

  has_had_error_ = true;
  harness::Symptom symptom = harness::mismatch(ProblemKind::wrong_error, "MPI_SUCCESS",
                                               mpi::class_name(mpi::error_class(code)));
  if (on_error) {
    on_error(std::move(symptom));
    return false;
  }
  if (judged_ == nullptr) judged_ = set_up_;
  if (judged_ != function) symptom.text += " from " + function;
  return fail(std::move(symptom));
}

void LiveStage::set(const Variable& variable, std::int64_t value) {
  store_word(storage_of(variable), variable.type.width, value);
}

bool LiveStage::expect(const char* what, const Operand& observed, const Operand& expected,
                       ProblemKind kind) {
  if (word_of(observed) == word_of(expected)) return t_.passed();
  return fail(harness::shown_by(kind, fmt::format("gives a wrong {}", what), what,
                                describe(expected), describe(observed))
                  .about(what));
}

bool LiveStage::expect_at_most(const char* what, const Operand& observed, const Operand& most) {
  if (word_of(observed) <= word_of(most)) return t_.passed();
  return fail(harness::shown_by(ProblemKind::wrong_value, fmt::format("gives too large a {}", what),
                                what, "at most " + describe(most), describe(observed))
                  .about(what));
}

Operand LiveStage::buffer(const char* name, const Blocks& room, std::byte background) {
  memory_.spaces.erase(name);
  memory_.spaces.try_emplace(name, name, room, background);
  return {.kind = Operand::Kind::buffer, .text = name};
}

Operand LiveStage::buffer_at(const char* name, const Operand& address, std::int64_t bytes) {
  memory_.spaces.erase(name);
  memory_.spaces.try_emplace(name, name, reinterpret_cast<std::byte*>(word_of(address)), bytes);
  return {.kind = Operand::Kind::buffer, .text = name};
}

void LiveStage::load(const Operand& buffer, const Blocks& blocks) {
  memory_.spaces.at(buffer.text).load(blocks);
}

void LiveStage::expect_blocks(const Operand& buffer, const Blocks& blocks) {
  std::vector<harness::Symptom> symptoms = memory_.spaces.at(buffer.text).unload(blocks);
  if (symptoms.empty()) t_.passed();
  for (harness::Symptom& symptom : symptoms) fail(std::move(symptom));
}

void LiveStage::load_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) {
  std::byte* to = memory_.spaces.at(buffer.text).address() + offset;
  for (const std::int64_t byte : bytes) *to++ = std::byte(std::max<std::int64_t>(byte, 0));
}

void LiveStage::expect_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) {
  constexpr std::size_t kShown = 16;
  const std::byte* const found = memory_.spaces.at(buffer.text).address() + offset;
  std::size_t first = 0;
  while (first < bytes.size() &&
         (bytes[first] == kAnyByte || std::byte(bytes[first]) == found[first]))
    ++first;
  if (first == bytes.size()) {
    t_.passed();
    return;
  }
  first -= first % kShown;
  std::string expected;
  std::string observed;
  for (std::size_t i = first; i < std::min(first + kShown, bytes.size()); ++i) {
    expected += bytes[i] == kAnyByte ? ".." : fmt::format("{:02x}", bytes[i]);
    observed += bytes[i] == kAnyByte ? ".." : fmt::format("{:02x}", static_cast<int>(found[i]));
  }
  // Each predefined type has a conversion of its own, so two of them are two problems.
  const std::string type = trial_ ? as_texts(trial_->key().arguments)["datatype"] : "";
  fail(harness::shown_by(
           ProblemKind::wrong_value,
           fmt::format("gives {} wrong bytes{}", buffer.text,
                       type.starts_with("MPI_") ? " for " + type : ""),
           fmt::format("{} from byte {}", buffer.text, offset + static_cast<std::int64_t>(first)),
           expected, observed)
           .about(buffer.text, byte_rule(bytes, found)));
}

MPI_Datatype LiveStage::handle_of(const Model& model) {
  const Variable handle = {kDatatype, "handle"};
  set(handle, word_of(type(model)));
  return variable<MPI_Datatype>(handle);
}

std::byte* LiveStage::storage_of(const Variable& variable) {
  const std::size_t size = variable.type.width * std::max(variable.length, 1);
  std::vector<std::byte>& storage = memory_.variables[variable.name];
  if (storage.size() < size) storage.resize(size, kSpoilt);
  return storage.data();
}

std::int64_t LiveStage::word_of(const Operand& operand) {
  const Variable& variable = operand.variable;
  const int width = variable.type.width;
  const auto word = [](const std::byte* address) { return reinterpret_cast<Word>(address); };
  switch (operand.kind) {
    case Operand::Kind::constant:
      break;
    case Operand::Kind::array: {
      auto& bytes = memory_.arrays.emplace_back(width * (operand.elements.size() + 1));
      for (std::size_t i = 0; i < operand.elements.size(); ++i)
        store_word(&bytes[i * width], width, word_of(operand.elements[i]));
      return word(bytes.data());
    }
    case Operand::Kind::buffer:
      return word(memory_.spaces.at(operand.text).address());
    case Operand::Kind::value:
      return load_word(storage_of(variable) + operand.word * width, width);
    case Operand::Kind::field:
      return load_word(storage_of(variable) + operand.word, sizeof(int));
    case Operand::Kind::output:
      std::fill_n(storage_of(variable), width * std::max(variable.length, 1), kSpoilt);
      return word(storage_of(variable));
    case Operand::Kind::in_and_out:
      return word(storage_of(variable) + operand.word * width);
  }
  return operand.word;
}

std::string LiveStage::describe(const Operand& operand) {
  constexpr std::size_t kShown = 8;
  if (!operand.shown.empty()) return operand.shown;
  if (operand.kind == Operand::Kind::array) {
    std::vector<std::string> elements;
    for (const Operand& element : operand.elements) {
      elements.push_back(elements.size() < kShown ? describe(element) : "...");
      if (elements.size() > kShown) break;
    }
    return fmt::format("{{{}}}", fmt::join(elements, ", "));
  }
  const bool is_named = operand.kind != Operand::Kind::field && !operand.text.empty();
  return is_named ? operand.text : std::to_string(word_of(operand));
}

bool LiveStage::fail(harness::Symptom symptom) {
  std::vector<std::string> arguments;
  for (const Operand& operand : operands_) {
    if (operand.name != nullptr && operand.kind != Operand::Kind::buffer)
      arguments.push_back(fmt::format("{}={}", operand.name, describe(operand)));
  }
  // Without a trial of its own, the case has made the call, and the context knows which.
  const std::string name = judged_ != nullptr ? judged_ : trial_ ? set_up_ : "";
  const std::string call =
      !arguments.empty() ? fmt::format("{}({})", name, fmt::join(arguments, ", "))
      : trial_ ? fmt::format("{} with {}", name, harness::listed(as_texts(trial_->key().arguments)))
               : name;
  symptom.example = call + (symptom.example.empty() ? "" : "; " + symptom.example);
  has_failed_ = true;
  enter();
  return t_.fail(name, std::move(symptom), {name});
}

}  // namespace commtest::kit
