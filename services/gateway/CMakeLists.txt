find_package(nlohmann_json REQUIRED)
pkg_check_modules(cjose REQUIRED IMPORTED_TARGET cjose)
pkg_check_modules(libcurl REQUIRED IMPORTED_TARGET libcurl)

umwelt_library(umwelt_gateway
  FOLDERS services/gateway ./play
          services/gateway/accounts ../admin
          services/gateway/web
  USES umwelt_http umwelt_rpc umwelt_store ${GRPC_REFLECTION})
target_link_libraries(umwelt_gateway PRIVATE nlohmann_json::nlohmann_json PkgConfig::cjose
  PkgConfig::libcurl)

# The binary carries the page. It is a unit of its own, so a change to it rebuilds nothing else.
set(page ${PROJECT_BINARY_DIR}/page)
set(names index.html page.css page.js)
list(TRANSFORM names PREPEND ${page}/ OUTPUT_VARIABLE files)
add_custom_command(
  OUTPUT page_files.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page} "-DNAMES=${names}" -DOUT=page_files.cc
    -P ${CMAKE_CURRENT_SOURCE_DIR}/web/embed_page.cmake
  DEPENDS umwelt_page ${files} web/embed_page.cmake
  COMMENT "Embedding the page"
  VERBATIM)
target_sources(umwelt_gateway PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cc)
