commtest_library(core_html core_nightly)
commtest_embed(core_html page_template page.html)
