# find_package(Umwelt) gives Umwelt::client, with the messages and the gRPC stubs of umwelt.v1.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(absl)
find_dependency(Protobuf)
find_dependency(gRPC)

include(${CMAKE_CURRENT_LIST_DIR}/UmweltTargets.cmake)
