#include "core/support/draft_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "core/support/files.hpp"

namespace commtest {
namespace {

// Renaming onto a symbolic link would replace the link and leave the old report behind it.
std::string behind_links(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  return error ? path : target.string();
}

// Nobody may read the new file who could not read the old one.
bool take_permissions(const std::string& old_file, int new_file) {
  struct stat old{};
  if (stat(old_file.c_str(), &old) != 0) return true;
  const bool same_group =
      fchown(new_file, old.st_uid, old.st_gid) == 0 || fchown(new_file, -1, old.st_gid) == 0;
  // Some file systems refuse to set a mode, and give every file the same.
  return fchmod(new_file, old.st_mode & (same_group ? 0777 : 0707)) == 0 || errno == EPERM ||
         errno == ENOTSUP;
}

// Returns the cause of a failure, or 0.
int fill_and_close(int file, const std::string& old_file, std::string_view text) {
  // Past `ulimit -f`, the signal would end the process with no message and leave the draft.
  const auto usual = std::signal(SIGXFSZ, SIG_IGN);
  const int cause = take_permissions(old_file, file) && write_all(file, text) ? 0 : errno;
  std::signal(SIGXFSZ, usual);
  // NFS tells of a full disk or quota only here.
  return close(file) != 0 && cause == 0 ? errno : cause;
}

}  // namespace

DraftFile::DraftFile(std::string path, std::string_view text)
    : path_(std::move(path)), target_(behind_links(path_)) {
  const std::filesystem::path folder = std::filesystem::path(target_).parent_path();
  int file = -1;
  for (int number = 0; file < 0; ++number) {
    const std::string name = folder / fmt::format(".commtest-{}-{}.tmp", getpid(), number);
    file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) {
      draft_ = name;
    } else if (errno != EEXIST) {
      fail(errno);
    }
  }
  if (const int cause = fill_and_close(file, target_, text)) fail(cause);
}

DraftFile::~DraftFile() { discard(); }

void DraftFile::commit() {
  if (rename(draft_.c_str(), target_.c_str()) != 0) fail(errno);
  draft_.clear();
}

void DraftFile::fail(int cause) {
  discard();
  throw std::system_error(cause, std::generic_category(), "cannot write " + path_);
}

void DraftFile::discard() {
  if (!draft_.empty()) unlink(draft_.c_str());
  draft_.clear();
}

}  // namespace commtest
