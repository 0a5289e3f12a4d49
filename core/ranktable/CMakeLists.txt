commtest_library(core_ranktable core_harness core_report)
# Each file would otherwise spend seconds on the same parts of nlohmann/json.
set_target_properties(core_ranktable PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
