umwelt_python_tests(e2e.page.page_test Accounts Controls Drawing TwoPlayers)
umwelt_python_tests(e2e.page.guide_test Guide)
