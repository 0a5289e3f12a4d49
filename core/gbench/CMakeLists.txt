commtest_library(core_gbench core_report benchmark::benchmark)
