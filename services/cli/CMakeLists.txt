pkg_check_modules(libsystemd REQUIRED IMPORTED_TARGET libsystemd)

umwelt_library(umwelt_cli
  FOLDERS services/cli ./admin ./serve
  USES umwelt_admin_client umwelt_content umwelt_gateway umwelt_member umwelt_metrics
       umwelt_observatory umwelt_starter umwelt_terminal umwelt_testing PkgConfig::libsystemd)
find_package(nlohmann_json REQUIRED)
target_link_libraries(umwelt_cli PRIVATE nlohmann_json::nlohmann_json)
umwelt_lightly_optimized(umwelt_cli)
target_compile_definitions(umwelt_cli PRIVATE UMWELT_VERSION="${PROJECT_VERSION}")

# The binary finds the sample world from its own place, so an installation can be moved. The build
# folder has a link where an installation has the world.
file(RELATIVE_PATH worlds ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/umwelt/worlds)
target_compile_definitions(umwelt_cli PRIVATE UMWELT_SAMPLE_WORLD="${worlds}/sample")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/umwelt)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/deploy/worlds ${PROJECT_BINARY_DIR}/share/umwelt/worlds
  SYMBOLIC)
