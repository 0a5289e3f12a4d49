commtest_library(core_explain core_known core_imports)
file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/defects/*.c)
commtest_embed(core_explain defect_programs ${programs})
