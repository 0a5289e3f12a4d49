commtest_library(core_known core_harness core_report core_stats)
file(GLOB entries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/known_issues/*.json)
commtest_embed(core_known known_issues ${entries})
commtest_embed(core_known workarounds ${PROJECT_SOURCE_DIR}/known_issues/measured/workarounds.json)
