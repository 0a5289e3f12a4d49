#pragma once

#include <optional>
#include <string>

#include "core/support/json_fwd.hpp"

namespace commtest::suites::engine_ctx {

enum class ProviderKind { embedded, hccl };

struct Options {
  static constexpr const char* kSuite = "engine-ctx";

  ProviderKind provider = ProviderKind::embedded;
  std::string library_folder;
  // Of the rank table that the driver validated. A worker may not see that file, or may see another
  // one under its name.
  std::string table_fingerprint;
  std::string table_refusal;  // in place of the fingerprint: why HCCL must not be given this table
};

COMMTEST_DECLARE_JSON(Options);

// Nothing if the file cannot be read again, as with a pipe.
std::optional<std::string> read_table(const std::string& path);
std::string fingerprint_of(const std::string& text);

}  // namespace commtest::suites::engine_ctx
