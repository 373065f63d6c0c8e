find_package(GTest REQUIRED)
include(GoogleTest)

umwelt_library(umwelt_test_support FOLDERS tests/support USES GTest::gmock GTest::gmock_main)
target_compile_definitions(umwelt_test_support PRIVATE UMWELT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  UMWELT_PROGRAM="$<TARGET_FILE:umwelt>")

# It needs no GoogleTest, so that drills can use it too.
umwelt_library(umwelt_private_postgres FOLDERS tests/support/postgres USES PkgConfig::libpq)

function(umwelt_tests name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  add_executable(${name})
  umwelt_sources(${name} ${ARG_FOLDERS})
  # Optimizing the tests themselves would double the time to build them, and gain nothing.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE umwelt_test_support ${ARG_USES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

foreach(service metrics store content cluster client gateway)
  add_subdirectory(services/${service})
endforeach()
add_subdirectory(actors)
add_subdirectory(actors/rules)
add_subdirectory(play)
add_subdirectory(e2e)
add_subdirectory(loadtest)
