commtest_library(core_report core_harness pugixml::pugixml)
