#include "cmd/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include "cmd/outputs.hpp"
#include "core/report/console.hpp"
#include "core/support/files.hpp"

namespace commtest::cmd {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";

}  // namespace

Progress::Progress(int fd, int total) : fd_(fd), interactive_(is_interactive(fd)), total_(total) {
  redraw("starting");
}

Progress::~Progress() {
  if (interactive_ || done_ > 0) write_all(fd_, interactive_ ? kClearLine : "\n");
}

void Progress::started(const std::string& case_id) { redraw(case_id); }

void Progress::finished(const report::CaseResult& result) {
  if (result.status == report::Status::not_run) return;
  ++done_;
  const bool failed = fails_run(result.status, false);
  if (failed) ++failed_;
  if (failed || !interactive_) {
    write_all(fd_, fmt::format("{}{} {} ({:.2f} s)\n", interactive_ ? kClearLine : "",
                               report::status_label(result.status, interactive_), result.id,
                               result.seconds));
  }
  redraw(result.id);
}

void Progress::redraw(const std::string& activity) const {
  if (!interactive_) return;
  winsize window{};
  ioctl(fd_, TIOCGWINSZ, &window);
  const std::string line =
      fmt::format("[{}/{}{}] {}", done_, total_,
                  failed_ > 0 ? fmt::format(", {} failed", failed_) : "", activity);
  write_all(fd_,
            std::string(kClearLine) + line.substr(0, window.ws_col > 1 ? window.ws_col - 1 : 79));
}

}  // namespace commtest::cmd
