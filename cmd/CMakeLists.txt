file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(commtest ${sources})
target_link_libraries(commtest PRIVATE suites core_accept core_html core_launch core_ranktable
                      core_report core_tracking core_worker cli11)
target_compile_definitions(commtest PRIVATE COMMTEST_VERSION="${PROJECT_VERSION}")
