#pragma once

#include <string>
#include <string_view>

namespace commtest {

// The next contents of a regular file, written in full beside it. The file itself is as it was
// until commit(), and a draft that is not committed is removed. Both throw std::system_error.
class DraftFile {
 public:
  DraftFile(std::string path, std::string_view text);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void commit();

 private:
  [[noreturn]] void fail(int cause);
  void discard();

  std::string path_;  // as the user gave it
  std::string target_;
  std::string draft_;  // empty once it is gone
};

}  // namespace commtest
