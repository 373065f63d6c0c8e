umwelt_library(umwelt_testing
  FOLDERS services/testing
  USES umwelt_cluster umwelt_content umwelt_gateway)
target_link_libraries(umwelt_testing PRIVATE PkgConfig::lua5.4-c++)

foreach(part expect world)
  file(READ ${part}.lua ${part}_source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part}.lua)
endforeach()
configure_file(prelude.cc.in prelude.cc @ONLY)
target_sources(umwelt_testing PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/prelude.cc)
