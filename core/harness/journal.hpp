#pragma once

#include <sys/un.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/harness/record.hpp"

// Records travel as lines among whatever the library prints, since standard output is the one path
// that every launcher carries from every host:
//
//     TOKEN KIND RANK STEP TIME LENGTH MORE BODY;
//
// A launcher forwards each rank's output in blocks of a few KiB, and another rank's may come
// between two blocks. So a long body is cut into short lines, and each line is written twice in a
// row: the end of a block can tear only one of the two.
namespace commtest::harness {

// Allocates nothing, so a signal handler may call it. `body` holds no newline.
void write_lines(int fd, std::string_view token, Record::Kind kind, int rank, int step,
                 std::string_view body);

// Where the driver of an in-place job listens for the ranks on its own host. It names no file.
sockaddr_un journal_address(std::string_view token);

// Splits one stream into records and other output. A damaged record counts as output, and so the
// case that it belonged to cannot pass.
class JournalReader {
 public:
  using OnRecord = std::function<void(const Record&)>;
  using OnOutput = std::function<void(std::string_view line)>;

  explicit JournalReader(std::string token) : token_(std::move(token)) {}

  void feed(std::string_view bytes, const OnRecord& on_record, const OnOutput& on_output);

 private:
  bool read_line(const std::string& line, const OnRecord& on_record);

  std::string token_;
  std::string partial_line_;
  std::set<std::string> awaiting_twin_;
  std::map<std::pair<int, char>, std::string> partial_bodies_;  // by rank and kind
};

}  // namespace commtest::harness
