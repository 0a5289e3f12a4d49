commtest_library(core_support fmt::fmt nlohmann_json::nlohmann_json)
