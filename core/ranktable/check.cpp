#include "core/ranktable/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/ranktable/document.hpp"
#include "core/ranktable/recognise.hpp"
#include "core/ranktable/rules.hpp"
#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"

namespace commtest::ranktable {
namespace {

bool has_version(Layout layout) { return layout != Layout::cloud && layout != Layout::lab; }

void check_version(const Source& source) {
  Json& root = *source.root.json;
  const std::string version(name(source.layout));
  if (!has_version(source.layout)) {
    if (!root.contains("version")) return;
    source.fields.refuse("version", source.root, "version",
                         "HCCL reads group_list only from a file with no version",
                         "delete the key");
  } else if (!root.contains("version") || root["version"] != version) {
    source.fields.refuse(
        "version", source.root, "version", fmt::format("the keys are those of version {}", version),
        fmt::format(R"(write "version": "{}"; `commtest ranktable convert` does that)", version));
  }
}

// Before the table is read: a new key in the root moves the entries that the model points to.
void mend_root(Json& root, Layout layout) {
  if (layout != Layout::v2_0) root.emplace("status", Json("completed"));
  if (has_version(layout)) {
    root["version"] = name(layout);
  } else {
    root.erase("version");
  }
}

void check_chip(const Source& source) {
  if (!source.chip || (source.chip == Chip::a5) == (source.layout == Layout::v2_0)) return;
  source.fields.refuse(
      "wrong-chip", source.root, "version",
      fmt::format("chip {} takes no {} table", name(*source.chip), name(source.layout)),
      source.chip == Chip::a5 ? "generate a 2.0 table, or start HCCL from root info"
                              : "generate a 1.0 or 1.2 table");
}

void check_status(const Source& source) {
  const bool is_read = source.layout != Layout::v2_0;
  const Fields fields = source.fields.refusing_with(is_read ? Severity::error : Severity::warning);
  const auto status = fields.text(source.root, "status", is_read ? Need::required : Need::optional);
  if (!status || status == "completed") return;
  fields.refuse("status", source.root, "status",
                is_read ? R"(HCCL waits 30 minutes for "completed", then fails)"
                        : "the table may be unfinished",
                R"(let the generator finish, or write "completed")");
}

// What the parser of the chips before the A5 asks of the file itself.
void check_older_file(const Source& source, std::string_view text, std::string_view real_path) {
  constexpr std::size_t kMaxCompactBytes = 40 * kMiB;
  constexpr std::string_view kSuffix = ".json";
  Findings& findings = source.fields.findings();
  const auto suffix = real_path.find(kSuffix);
  if (!real_path.empty() && (suffix == real_path.npos || real_path.substr(suffix) != kSuffix)) {
    findings.add_for_file({Severity::error, "file-name",
                           R"(give it a real path that ends in ".json" and has that nowhere else)"},
                          fmt::format("HCCL refuses a table at {}", real_path));
  }
  if (text.size() > kMaxCompactBytes && source.root.json->dump().size() > kMaxCompactBytes) {
    findings.add_for_file({Severity::error, "file-size", "drop the keys that HCCL does not read"},
                          "without its white space the table is over HCCL's limit of 40 MiB");
  }
}

Table read_table(const Source& source) {
  switch (source.layout) {
    case Layout::v1_0:
    case Layout::v1_2:
      return read_server_list(source);
    case Layout::v1_1:
      return read_node_list(source);
    case Layout::v2_0:
      return read_rank_list(source);
    default:
      return read_group_list(source);
  }
}

Table check_table(const Source& source) {
  check_chip(source);
  check_version(source);
  check_status(source);
  mend_root(*source.root.json, source.layout);
  Table table = read_table(source);
  check_ranks(source, table);
  check_servers(source, table);
  check_devices(source, table);
  check_addresses(source, table);
  return table;
}

}  // namespace

bool Checked::refused() const {
  return std::ranges::count(findings, Severity::error, &report::Finding::severity) > 0;
}

Checked check_text(std::string_view text, std::optional<Chip> chip, std::string_view real_path) {
  Findings findings;
  Document document = parse_document(text, findings);
  Checked checked{.clean = std::move(document.root), .what = "not JSON"};
  const Entry root{checked.clean.get(), ""};
  if (const auto layout = root.json != nullptr ? recognise_layout(*root.json) : std::nullopt) {
    const bool newer = layout == Layout::v2_0;
    const Source source{root, *layout, chip,
                        Fields(findings, newer ? Fields::Numbers::bare : Fields::Numbers::quoted)};
    if (document.trailing_text) {
      findings.add_at({newer ? Severity::error : Severity::warning, "trailing-text", "delete it"},
                      text, *document.trailing_text, "text follows the end of the table");
    }
    if (!newer) check_older_file(source, text, real_path);
    checked.table = check_table(source);
    checked.what = fmt::format("a {} rank table", name(*layout));
    checked.ranks = checked.table->rank_count();
  } else if (root.json != nullptr) {
    LookAlike other = report_look_alike(root, findings);
    checked.what = std::move(other.what);
    checked.ranks = other.devices;
  }
  checked.findings = findings.list();
  return checked;
}

Checked check_file(const std::string& path, std::optional<Chip> chip) {
  const std::string text = read_file(path, "rank table", kMaxFileBytes);
  std::error_code no_name;
  const std::string real_path =
      is_stream(path) ? "" : std::filesystem::canonical(path, no_name).string();
  try {
    return check_text(text, chip, real_path);
  } catch (const UsageError& limit) {
    throw UsageError(fmt::format("cannot read rank table {}: {}", path, limit.what()));
  }
}

std::string list_errors(const Checked& checked) {
  std::string text;
  for (const report::Finding& finding : checked.findings) {
    if (finding.severity != Severity::error) continue;
    for (const char letter : '\n' + finding.message) {
      text += letter == '\n' ? "\n    " : std::string(1, letter);
    }
  }
  return text;
}

}  // namespace commtest::ranktable
