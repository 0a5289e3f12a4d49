#include "core/nightly/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"
#include "core/support/json_struct.hpp"
#include "core/support/paths.hpp"
#include "core/support/text.hpp"

namespace commtest::nightly {
namespace {

constexpr std::string_view kFormat = "commtest-tracking";
constexpr int kVersion = 1;

Series decode_series(JsonFields& fields) {
  Series series{fields.required<int>("number"), fields.required<Flags>("flags")};
  COMMTEST_JSON_READ(fields, series, inherited, given_in, ranks, seed);
  fields.reject_unread();
  return series;
}

}  // namespace

std::string flags_text(const Flags& flags) {
  std::vector<std::string> words;
  for (const auto& [flag, values] : flags) {
    if (values.empty()) words.push_back(flag);
    for (const std::string& value : values) words.insert(words.end(), {flag, value});
  }
  return words.empty() ? "the default flags" : shell_line(words);
}

std::string Series::name() const { return fmt::format("series-{}", number); }

Flags Series::in_force() const {
  Flags all = flags;
  all.insert(inherited.begin(), inherited.end());
  return all;
}

Folder::Folder(std::filesystem::path path) : path_(std::move(path)) {
  read();
  if (series_.empty() && is_there(page()) && !is_there(path_ / Series{1}.name())) {
    throw UsageError(
        fmt::format("{} is no tracking folder, and its index.html would be lost. Name another one",
                    path_.string()));
  }
  for (auto part = path_; !part.empty() && !is_there(part); part = part.parent_path())
    made_.push_back(part);
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error)
    throw UsageError(fmt::format("cannot make the folder {}: {}", path_.string(), error.message()));
}

Folder::~Folder() {
  for (const std::filesystem::path& part : made_) rmdir(part.c_str());
}

void Folder::read() {
  series_.clear();
  if (!is_there(record())) return;
  const Json document = read_json(record(), "tracking file", kMiB);
  JsonFields fields(document, "tracking file " + record().string());
  fields.expect_format(kFormat, kVersion);
  for (JsonFields& entry : fields.objects("series")) {
    const Series series = decode_series(entry);
    if (series.number < 1 || std::ranges::count(series_, series.number, &Series::number) > 0)
      throw entry.error("number", "expected a number above 0 that no other series has");
    series_.push_back(series);
  }
  if (series_.empty()) throw fields.error("series", "expected at least one");
  fields.reject_unread();
}

std::optional<Series> Folder::with(const Flags& flags, int ranks) const {
  for (const Series& series : std::views::reverse(series_)) {
    if (series.flags == flags && (series.ranks == ranks || series.ranks == 0 || ranks == 0))
      return series;
  }
  return {};
}

int Folder::unused_number() const {
  Series next{1};
  while (std::ranges::count(series_, next.number, &Series::number) > 0 ||
         is_there(path_ / next.name()))
    ++next.number;
  return next.number;
}

// NFS locks only a file that is open for writing, and the record is replaced by another file.
void Folder::lock() {
  const std::string name = path_ / ".lock";
  lock_ = Descriptor(open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_ || flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    throw UsageError(errno == EWOULDBLOCK
                         ? fmt::format("another `commtest track` is running in {}", path_.string())
                         : fmt::format("cannot lock {}: {}", name, std::strerror(errno)));
  }
  read();  // one may have ended meanwhile
}

void Folder::record(const Series& series) {
  std::erase_if(series_, [&](const Series& one) { return one.number == series.number; });
  series_.push_back(series);
  Json document = {{"format", kFormat}, {"version", kVersion}};
  for (const Series& one : series_) {
    Json& entry = document["series"].emplace_back();
    COMMTEST_JSON_WRITE(entry, one, number, flags, given_in, ranks, seed);
    if (!one.inherited.empty()) COMMTEST_JSON_WRITE(entry, one, inherited);
  }
  write_file(record(), dump_json(document, 1) + "\n");
}

}  // namespace commtest::nightly
