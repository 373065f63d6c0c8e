umwelt_library(umwelt_fuzz FOLDERS tests/fuzz
  USES umwelt_cluster umwelt_content umwelt_gateway umwelt_harness GTest::gmock)
target_compile_options(umwelt_fuzz PRIVATE -O0)
umwelt_tests(fuzz_tests FOLDERS tests/fuzz/replay USES umwelt_fuzz)

if(NOT UMWELT_FUZZ)
  # Only libFuzzer can link the engine, but any compiler can check it.
  umwelt_library(umwelt_fuzz_engine FOLDERS tests/fuzz/engine USES umwelt_fuzz)
  return()
endif()

add_executable(fuzzer)
umwelt_sources(fuzzer tests/fuzz/engine)
target_link_libraries(fuzzer PRIVATE umwelt_fuzz)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)

# Only the code that reads an input is instrumented, and only the code that a run spends its time in
# is optimized. The checks that are left out make the most code, and comparisons are not traced
# because the mutator knows the words already.
foreach(library rules content gateway http rpc system)
  target_compile_options(umwelt_${library} PRIVATE -fsanitize=fuzzer-no-link,address,undefined
    -fno-sanitize=alignment,function,null,object-size,pointer-overflow,vptr
    -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp,indirect-calls -g1)
endforeach()
foreach(library actors client cluster gateway http rpc system store)
  target_compile_options(umwelt_${library} PRIVATE -O0)
endforeach()
