#include "suites/kit/transcript.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/support/rank_set.hpp"

namespace commtest::kit {
namespace {

using Lines = std::vector<std::string>;

// As Space does it. A type map is rows of runs, and ends with a row of zeros.
constexpr const char* kBufferCode = R"(struct run { long offset, length, times, stride; };
struct block { long offset, bytes, seed, extent; const struct run *map; long period; const char *tile; };
struct buffer { unsigned char *at; long low, high; int background; };
#define BLOCKS(...) (struct block[]){__VA_ARGS__, {0}}

static struct buffer guarded(long low, long high, int background)
{
    return (struct buffer){(unsigned char *)memset(malloc(high - low), background, high - low) - low, low, high, background};
}

/* Writes the data of the blocks; or checks it, wipes it, and sees that nothing else is left. */
static void visit(const char *check, struct buffer b, const struct block *block)
{
    for (; block->map; block++)
        for (long done = 0, start = block->offset; done < block->bytes; start += block->extent)
            for (const struct run *r = block->map; r->length; r++)
                for (long i = 0; i < r->times * r->length && done < block->bytes; i++, done++) {
                    unsigned char *byte = b.at + start + r->offset + i / r->length * r->stride + i % r->length;
                    int data = 1 + ((unsigned)((block->seed + done) % 32749) * 2654435761u >> 16) % 126;
                    if (block->period)
                        data = (unsigned char)block->tile[done % block->period];
                    if (check && block->seed >= 0 && !wrong)
                        expect(check, *byte, data);
                    *byte = check ? b.background : data;
                }
    for (long i = b.low; check && i < b.high && !wrong; i++)
        expect("a byte outside the data", b.at[i], b.background);
}
#define LOAD(buffer, ...) visit(NULL, buffer, BLOCKS(__VA_ARGS__))
#define CHECK(buffer, ...) visit("a byte of " #buffer, buffer, BLOCKS(__VA_ARGS__))
)";

// What all ranks of a program share.
struct Declarations {
  std::map<std::string, Variable> variables;
  std::vector<std::string> maps;
  bool has_buffers = false;
};

std::string rows_of(const TypeMap& map) {
  std::string rows;
  const auto& runs = map.runs;
  for (std::size_t first = 0, end = 1; first < runs.size(); first = end++) {
    const auto stride = end < runs.size() ? runs[end].offset - runs[first].offset : 0;
    while (end < runs.size() && runs[end].length == runs[first].length &&
           runs[end].offset - runs[end - 1].offset == stride) {
      ++end;
    }
    rows += fmt::format("{{{}, {}, {}, {}}}, ", runs[first].offset, runs[first].length, end - first,
                        end - first > 1 ? stride : 0);
  }
  return rows + "{0}";
}

std::string fields_of(const Tile& tile) {
  if (tile.empty()) return "";
  std::string text;
  for (const std::byte byte : tile) text += fmt::format("\\{:o}", static_cast<int>(byte));
  return fmt::format(", {}, \"{}\"", tile.size(), text);
}

class Transcript : public Stage {
 public:
  explicit Transcript(Declarations& shared) : shared_(shared) {}

  bool invoke(Role role, const std::string& function, const Operands& operands) override {
    const std::string call = fmt::format("ok({}({}));", function, list_of(operands));
    lines.push_back(role == Role::polled ? fmt::format("do {} while (!flag && !wrong);", call)
                                         : call);
    return true;
  }

  void set(const Variable& variable, std::int64_t value) override {
    lines.push_back(fmt::format("{} = {};", code_of(operand::value(variable)), value));
  }

  bool expect(const char* what, const Operand& observed, const Operand& expected,
              ProblemKind) override {
    const char* const cast =
        observed.variable.type.name == std::string_view(kInt.name) ? "" : "(long)";
    lines.push_back(fmt::format("expect(\"{0}\", {1}{2}, {1}{3});", what, cast, code_of(observed),
                                code_of(expected)));
    return true;
  }

  bool expect_at_most(const char* what, const Operand& observed, const Operand& most) override {
    lines.push_back(fmt::format("if ({1} > {2}) expect(\"{0}, at most\", {1}, {2});", what,
                                code_of(observed), code_of(most)));
    return true;
  }

  Operand buffer(const char* name, const Blocks& room, std::byte background) override {
    const Reach reach(room);
    shared_.has_buffers = true;
    shared_.variables[name] = {{"struct buffer"}, name};
    lines.push_back(fmt::format("{} = guarded({}, {}, {:#x});", name, reach.low, reach.high,
                                static_cast<int>(background)));
    return {.kind = Operand::Kind::buffer, .text = name};
  }

  Operand buffer_at(const char* name, const Operand& address, std::int64_t bytes) override {
    shared_.has_buffers = true;
    shared_.variables[name] = {{"struct buffer"}, name};
    lines.push_back(
        fmt::format("{0} = (struct buffer){{memset({1}, {3:#x}, {2}), 0, {2}, {3:#x}}};", name,
                    code_of(address), bytes, static_cast<int>(kBlank)));
    return {.kind = Operand::Kind::buffer, .text = name};
  }

  void load(const Operand& buffer, const Blocks& blocks) override {
    if (const std::string list = list_of(blocks); !list.empty())
      lines.push_back(fmt::format("LOAD({}, {});", buffer.text, list));
  }

  void expect_blocks(const Operand& buffer, const Blocks& blocks) override {
    const std::string list = list_of(blocks);
    lines.push_back(fmt::format("CHECK({}, {});", buffer.text, list.empty() ? "{0}" : list));
  }

  void load_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) override {
    lines.push_back(fmt::format("for (int i = 0, bytes[] = {{{:#04x}}}; i < {}; i++)",
                                fmt::join(bytes, ", "), bytes.size()));
    lines.push_back(
        fmt::format("    {}.at[{} + i] = bytes[i] < 0 ? 0 : bytes[i];", buffer.text, offset));
  }

  void expect_bytes(const Operand& buffer, std::int64_t offset, const Numbers& bytes) override {
    lines.push_back(fmt::format("for (int i = 0, bytes[] = {{{:#04x}}}; i < {} && !wrong; i++)",
                                fmt::join(bytes, ", "), bytes.size()));
    lines.push_back(
        fmt::format("    if (bytes[i] >= 0) expect(\"a byte of {0}\", {0}.at[{1} + i], bytes[i]);",
                    buffer.text, offset));
  }

  Lines lines;

 private:
  std::string code_of(const Operand& operand) {
    const Variable& variable = operand.variable;
    if (!variable.name.empty()) {
      int& longest = shared_.variables.try_emplace(variable.name, variable).first->second.length;
      longest = std::max(longest, variable.length);
    }
    std::string element =
        variable.length > 0 ? fmt::format("{}[{}]", variable.name, operand.word) : variable.name;
    switch (operand.kind) {
      case Operand::Kind::constant:
        return operand.text.empty() ? std::to_string(operand.word) : operand.text;
      case Operand::Kind::array:
        return fmt::format("({}[]){{{}}}", variable.type.name,
                           operand.elements.empty() ? "0" : list_of(operand.elements));
      case Operand::Kind::buffer:
        return operand.text + ".at";
      case Operand::Kind::field:
        return variable.name + "." + operand.text;
      case Operand::Kind::output:
        if (!is_handle(variable))
          lines.push_back(fmt::format("memset(&{0}, 0x5a, sizeof {0});", variable.name));
        return "&" + element;
      case Operand::Kind::in_and_out:
        return "&" + element;
      case Operand::Kind::value:
        break;
    }
    return element;
  }

  static bool is_handle(const Variable& variable) {
    return std::ranges::any_of(std::array{kDatatype, kComm, kRequest, kMessage}, [&](CType type) {
      return std::string_view(type.name) == variable.type.name;
    });
  }

  std::string list_of(const Operands& operands) {
    Lines each;
    for (const Operand& operand : operands) each.push_back(code_of(operand));
    return fmt::format("{}", fmt::join(each, ", "));
  }

  std::string list_of(const Blocks& blocks) {
    Lines each;
    for (const Block& block : blocks) {
      if (block.bytes == 0) continue;
      const std::string rows = rows_of(block.type->map);
      auto& maps = shared_.maps;
      const auto index = std::ranges::find(maps, rows) - maps.begin();
      if (index == std::ssize(maps)) maps.push_back(rows);
      each.push_back(fmt::format("{{{}, {}, {}, {}, map{}{}}}", block.offset, block.bytes,
                                 block.seed, block.type->map.extent(), index + 1,
                                 fields_of(block.tile)));
    }
    return fmt::format("{}", fmt::join(each, ", "));
  }

  Declarations& shared_;
};

std::string condition_for(const RankSet& ranks) {
  Lines terms;
  for (const auto& [first, last] : ranks.ranges()) {
    terms.push_back(first == last ? fmt::format("rank == {}", first)
                                  : fmt::format("(rank >= {} && rank <= {})", first, last));
  }
  return fmt::format("{}", fmt::join(terms, " || "));
}

std::string indented(std::span<const std::string> lines, int depth) {
  std::string text;
  for (const std::string& line : lines) text += std::string(4 * depth, ' ') + line + "\n";
  return text;
}

// What all begin with comes once, and so does the rest for ranks that agree.
std::string merged(const std::vector<Lines>& by_rank) {
  std::span<const std::string> common = by_rank.front();
  std::vector<std::pair<Lines, RankSet>> parts;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    common = common.first(std::ranges::mismatch(common, by_rank[rank]).in1 - common.begin());
    const auto same = std::ranges::find(
        parts, by_rank[rank], [](const auto& part) -> const Lines& { return part.first; });
    (same == parts.end() ? parts.emplace_back(by_rank[rank], RankSet()) : *same).second.add(rank);
  }
  std::string text = indented(common, 1);
  for (const auto& [lines, ranks] : parts) {
    if (lines.size() == common.size()) continue;
    text += fmt::format("    if ({}) {{\n{}    }}\n", condition_for(ranks),
                        indented(std::span(lines).subspan(common.size()), 2));
  }
  return text;
}

}  // namespace

void verbatim(Stage& stage, std::string line) {
  dynamic_cast<Transcript&>(stage).lines.push_back(std::move(line));
}

harness::Program transcribe(int ranks, const std::function<void(Stage&, int rank)>& perform) {
  Declarations shared;
  std::vector<Lines> by_rank;
  for (int rank = 0; rank < ranks; ++rank) {
    Transcript transcript(shared);
    perform(transcript, rank);
    transcript.free_types();
    by_rank.push_back(std::move(transcript.lines));
  }
  harness::Program program{ranks, shared.has_buffers ? kBufferCode : ""};
  for (std::size_t i = 0; i < shared.maps.size(); ++i) {
    program.definitions +=
        fmt::format("static const struct run map{}[] = {{{}}};\n", i + 1, shared.maps[i]);
  }
  std::map<std::string, Lines> by_type;
  for (const auto& [name, variable] : shared.variables) {
    by_type[variable.type.name].push_back(
        variable.length > 0 ? fmt::format("{}[{}]", name, variable.length) : name);
  }
  for (const auto& [type, names] : by_type)
    program.statements += fmt::format("    {} {};\n", type, fmt::join(names, ", "));
  program.statements += merged(by_rank);
  return program;
}

}  // namespace commtest::kit
