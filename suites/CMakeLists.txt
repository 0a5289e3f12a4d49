commtest_add_folders()

commtest_library(suites core_harness)
foreach(suite ulfm op attr win_info engine_ctx topology bench accept)
  target_link_libraries(suites PUBLIC suite_${suite})
endforeach()
