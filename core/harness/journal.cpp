#include "core/harness/journal.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>
#include <sstream>

#include "core/support/files.hpp"

namespace commtest::harness {
namespace {

constexpr std::size_t kBodyBytesPerLine = 900;
constexpr std::size_t kMaxLineBytes = 1 << 16;

}  // namespace

void write_lines(int fd, std::string_view token, Record::Kind kind, int rank, int step,
                 std::string_view body) {
  do {
    const std::string_view piece = body.substr(0, kBodyBytesPerLine);
    body.remove_prefix(piece.size());
    std::array<char, kBodyBytesPerLine + 124> line{};
    const auto written =
        fmt::format_to_n(line.data(), line.size(), "{} {} {} {} {} {};\n", token,
                         static_cast<char>(kind), rank, step, body.empty() ? '.' : '+', piece);
    write_all(fd, {line.data(), written.out});
  } while (!body.empty());
}

sockaddr_un journal_address(std::string_view token) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  token.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  return address;
}

void JournalReader::feed(std::string_view bytes, const OnRecord& on_record,
                         const OnOutput& on_output) {
  for (const char byte : bytes) {
    if (byte != '\n' && byte != '\r') partial_line_ += byte;
    if (byte != '\n' && partial_line_.size() < kMaxLineBytes) continue;
    const std::string line = std::exchange(partial_line_, {});
    // A launcher may tag each line, and a library may leave its own line unfinished.
    const auto mark = line.find(token_ + ' ');
    const bool is_record =
        mark != std::string::npos && read_line(line.substr(mark + token_.size()), on_record);
    const std::string_view output =
        std::string_view(line).substr(0, is_record ? mark : line.size());
    if (!output.empty()) on_output(output);
  }
}

bool JournalReader::read_line(const std::string& line, const OnRecord& on_record) {
  std::istringstream fields(line);
  Record record;
  char kind = 0;
  char more = 0;
  if (!(fields >> kind >> record.rank >> record.step >> more) || !line.ends_with(';')) return false;
  record.kind = static_cast<Record::Kind>(kind);
  const std::size_t begin = static_cast<std::size_t>(fields.tellg()) + 1;
  if (begin >= line.size()) return false;

  const std::pair key(record.rank, kind);
  partial_bodies_[key].append(line, begin, line.size() - 1 - begin);
  if (more == '+') return true;
  try {
    decode_body(partial_bodies_.extract(key).mapped(), record);
  } catch (const std::exception&) {
    return false;
  }
  on_record(record);
  return true;
}

}  // namespace commtest::harness
