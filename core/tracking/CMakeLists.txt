commtest_library(core_tracking core_report core_stats Threads::Threads)
