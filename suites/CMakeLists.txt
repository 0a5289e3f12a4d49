commtest_add_folders()

# Privately, so that mpi.h is out of the reach of cmd/.
commtest_library(suites core_harness)
foreach(suite ulfm op attr win_info engine_ctx topology bench accept)
  target_link_libraries(suites PRIVATE suite_${suite})
endforeach()
