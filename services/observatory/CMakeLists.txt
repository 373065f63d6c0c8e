umwelt_library(umwelt_observatory FOLDERS services/observatory USES umwelt_cluster umwelt_gateway umwelt_http)

# The binary carries the page. It is a unit of its own, so a change to it rebuilds nothing else.
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${page}
  ${page}/*.css ${page}/*.html ${page}/*.js ${page}/*.svg)
set(entries "")
foreach(name ${names})
  file(READ ${page}/${name} bytes)
  string(APPEND entries "      {\"${name}\", R\"file(${bytes})file\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/${name})
endforeach()
configure_file(page_files.cc.in page_files.cc @ONLY)
target_sources(umwelt_observatory PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cc)
