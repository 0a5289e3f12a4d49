commtest_library(core_report core_support pugixml::pugixml)
