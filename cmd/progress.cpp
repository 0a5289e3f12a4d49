#include "cmd/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include "cmd/outputs.hpp"
#include "core/report/console.hpp"
#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

using report::Detail;

constexpr std::string_view kClearLine = "\r\033[K";
constexpr double kSecondsBetweenLogLines = 30;

}  // namespace

Progress::Progress(int fd, Detail detail, int total)
    : fd_(fd),
      detail_(detail),
      interactive_(detail != Detail::verdict && is_interactive(fd)),
      last_logged_(monotonic_seconds()),
      total_(total) {
  redraw("starting");
}

Progress::~Progress() {
  if (interactive_) write_all(fd_, kClearLine);
  if (detail_ == Detail::everything && done_ > 0) write_all(fd_, "\n");
}

void Progress::started(const std::string& case_id) { redraw(case_id); }

void Progress::tell(const std::string& activity, bool is_milestone) {
  show(printable(activity), is_milestone);
}

void Progress::finished(const report::CaseResult& result) {
  if (result.status == report::Status::not_run) return;
  ++done_;
  if (fails_run(result.status, false)) ++failed_;
  if (detail_ == Detail::everything) {
    write_all(fd_, fmt::format("{}{} {} ({:.2f} s)\n", interactive_ ? kClearLine : "",
                               report::status_label(result.status, interactive_), result.id,
                               result.seconds));
  }
  redraw(result.id);
}

void Progress::redraw(const std::string& activity) {
  show(fmt::format("[{}/{}{}] {}", done_, total_,
                   failed_ > 0 ? fmt::format(", {} failed", failed_) : "", activity),
       detail_ == Detail::summary && monotonic_seconds() >= last_logged_ + kSecondsBetweenLogLines);
}

void Progress::show(const std::string& line, bool is_due) {
  if (!interactive_) {
    if (!is_due || detail_ == Detail::verdict) return;
    last_logged_ = monotonic_seconds();
    write_all(fd_, line + '\n');
    return;
  }
  winsize window{};
  ioctl(fd_, TIOCGWINSZ, &window);
  write_all(fd_,
            std::string(kClearLine) + line.substr(0, window.ws_col > 1 ? window.ws_col - 1 : 79));
}

}  // namespace commtest::cmd
