commtest_library(core_html core_report)
commtest_embed(core_html page_template page.html)
