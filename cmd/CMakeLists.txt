file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(commtest ${sources})
target_link_libraries(commtest PRIVATE suites core_launch core_worker core_ranktable core_report CLI11::CLI11)
target_compile_definitions(commtest PRIVATE COMMTEST_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising CLI11 in every file would double the build time.
target_compile_options(commtest PRIVATE -O0)
