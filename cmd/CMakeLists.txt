file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(commtest ${sources})
target_link_libraries(commtest PRIVATE suite_options core_ab core_accept core_algorithms core_explain core_gbench
                      core_html core_launch core_loader core_nightly core_ranktable core_report core_tracking cli11)
# See abort.cpp.
target_link_options(commtest PRIVATE LINKER:--export-dynamic-symbol=*MPI_Abort)
target_compile_definitions(commtest PRIVATE COMMTEST_VERSION="${PROJECT_VERSION}")
commtest_embed_modules(commtest)
