umwelt_python_tests(e2e.page.page_test Accounts Controls Drawing Guests TwoPlayers Windows)
umwelt_python_tests(e2e.page.guide_test Guide)
