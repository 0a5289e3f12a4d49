#pragma once

#include <optional>
#include <string>

// The suite's keys in Settings::options.
namespace commtest::suites::engine_ctx::option {

constexpr const char* kProvider = "engine-ctx.provider";
constexpr const char* kEmbedded = "embedded";
constexpr const char* kHccl = "hccl";

constexpr const char* kLibraryFolder = "engine-ctx.library-folder";

// Of the rank table that the driver validated. A worker may not see that file, or may see another
// one under its name.
constexpr const char* kTableFingerprint = "engine-ctx.table-fingerprint";

// In place of the fingerprint: why HCCL must not be given this table.
constexpr const char* kTableRefusal = "engine-ctx.table-refusal";

// Nothing if the file cannot be read again, as with a pipe.
std::optional<std::string> read_table(const std::string& path);
std::string fingerprint(const std::string& text);

}  // namespace commtest::suites::engine_ctx::option
