umwelt_python_tests(sdks.sdks_test Cpp CSharp Python TypeScript)
umwelt_python_tests(sdks.python.player_test PythonPlayer)
umwelt_python_tests(sdks.released_test ReleasedClient)
