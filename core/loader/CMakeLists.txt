commtest_library(core_loader core_support ${CMAKE_DL_LIBS})
