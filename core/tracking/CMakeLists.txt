commtest_library(core_tracking core_known core_stats Threads::Threads)
