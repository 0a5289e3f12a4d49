#include "core/launch/process.hpp"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/launch/proc_fs.hpp"

namespace commtest::launch {
namespace {

// As the remote shells of a launcher do that has just given up.
[[noreturn]] void keep_forking(int begun) {
  for (int child = 0; child < 400; ++child) {
    if (child == 20) close(begun);
    if (fork() != 0) continue;
    close(begun);
    sleep(60);
    break;
  }
  _exit(0);
}

TEST(Process, DescendantsThatAreForkedWhileOthersAreKilledEndToo) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int turn = 0; turn < 5; ++turn) {
    Pipe begun;
    if (fork_or_throw() == 0) keep_forking(begun.write_end.get());
    begun.write_end.reset();
    char nothing = 0;
    ASSERT_EQ(read(begun.read_end.get(), &nothing, 1), 0);
    end_own_descendants();
    EXPECT_EQ(descendants_of(getpid()), std::vector<pid_t>());
  }
}

}  // namespace
}  // namespace commtest::launch
