find_package(GTest REQUIRED)
include(GoogleTest)

function(umwelt_tests name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  add_executable(${name})
  umwelt_sources(${name} ${ARG_FOLDERS})
  # Optimizing the tests themselves would double the time to build them, and gain nothing.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE umwelt_harness GTest::gmock GTest::gmock_main ${ARG_USES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

foreach(service metrics store content cluster client gateway testing)
  add_subdirectory(services/${service})
endforeach()
add_subdirectory(actors)
add_subdirectory(actors/rules)
add_subdirectory(play)
add_subdirectory(fuzz)
add_subdirectory(e2e)
add_subdirectory(loadtest)
add_subdirectory(loadtest/simulator)

# Makes a test of each class of a Python module. They run in Debian's Python, which has its gRPC.
function(umwelt_python_tests module)
  foreach(class ${ARGN})
    add_test(NAME ${module}.${class} COMMAND /usr/bin/python3 -B -m unittest -v tests.${module}.${class}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${module}.${class} PROPERTIES ENVIRONMENT BUILD_DIR=${PROJECT_BINARY_DIR}
      SKIP_REGULAR_EXPRESSION "OK \\(skipped=" TIMEOUT 300 LABELS python_tests)
  endforeach()
endfunction()

umwelt_python_tests(ci.checks_test Checks)
umwelt_python_tests(deploy.install_test Installation DebianPackages)
umwelt_python_tests(deploy.proxy_test Proxy)
umwelt_python_tests(e2e.identity_test Issuers OwnData)
umwelt_python_tests(e2e.unauthenticated_test LargeRequests ManyConnections ManyLogins ManyStreams)
umwelt_python_tests(e2e.web_test WebPort)
umwelt_python_tests(docs.examples_test CSharp Cpp Grpcurl OtherLanguages Python)
add_subdirectory(sdks)
add_subdirectory(e2e/page)
