# A thread's Context is named `t` so that it hides the case's, which the thread must not touch.
add_compile_options(-Wno-shadow)
commtest_mpi_library(suite_threads USES kit)
