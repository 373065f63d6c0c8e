# find_package(Umwelt) gives Umwelt::client, with the messages and the gRPC stubs of umwelt.v1.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(absl)
find_dependency(PkgConfig)

# Debian's own CMake package for gRPC wants the code generator, which a client has no use for.
foreach(_umwelt_module protobuf grpc++)
  pkg_check_modules(${_umwelt_module} QUIET IMPORTED_TARGET ${_umwelt_module})
  if(NOT ${_umwelt_module}_FOUND)
    set(Umwelt_NOT_FOUND_MESSAGE "Umwelt needs ${_umwelt_module}, which pkg-config cannot find")
    set(Umwelt_FOUND FALSE)
    return()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/UmweltTargets.cmake)
