# What `cmake --install` puts where. Each component is a Debian package too.
include(CMakePackageConfigHelpers)

set(source ${PROJECT_SOURCE_DIR})
set(data ${CMAKE_INSTALL_DATADIR}/umwelt)
set(docs ${CMAKE_INSTALL_DATADIR}/doc/umwelt)
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/umwelt)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Umwelt)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
install(TARGETS umwelt)
install(DIRECTORY ${source}/deploy/worlds DESTINATION ${data} PATTERN *.db* EXCLUDE)
install(DIRECTORY ${source}/proto DESTINATION ${data} FILES_MATCHING PATTERN *.proto)
install(DIRECTORY ${source}/docs DESTINATION ${docs} PATTERN __pycache__ EXCLUDE)
install(FILES ${source}/CHANGELOG.md ${source}/README.md DESTINATION ${docs})
install(FILES umwelt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME client)
set_target_properties(umwelt_client PROPERTIES EXPORT_NAME client)
set_target_properties(umwelt_grpc_proto PROPERTIES EXPORT_NAME stubs)
set_target_properties(umwelt_proto PROPERTIES EXPORT_NAME messages)
target_compile_features(umwelt_client INTERFACE cxx_std_20)
install(TARGETS umwelt_client umwelt_grpc_proto umwelt_proto EXPORT UmweltTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(name channel data game_client ground login player position prediction scene)
  install(FILES ${source}/services/client/${name}.h DESTINATION ${headers}/client)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/umwelt/v1 DESTINATION ${headers}
  FILES_MATCHING PATTERN *.pb.h)

write_basic_package_version_file(UmweltConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT UmweltTargets NAMESPACE Umwelt:: DESTINATION ${package})
install(FILES UmweltConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/UmweltConfigVersion.cmake
  DESTINATION ${package})
