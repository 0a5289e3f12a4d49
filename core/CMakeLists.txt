commtest_add_folders()
