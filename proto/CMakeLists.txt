find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

# Compiles the named files of umwelt/v1 into `target`: their messages, or with SERVICES their stubs.
function(umwelt_protos target)
  cmake_parse_arguments(ARG "SERVICES" "" "FILES;USES" ${ARGN})
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  if(ARG_SERVICES)
    set(suffix grpc.pb)
    set(generator --grpc_out=${out} --plugin=protoc-gen-grpc=${GRPC_PLUGIN})
  else()
    set(suffix pb)
    set(generator --cpp_out=${out})
  endif()
  add_library(${target} STATIC)
  umwelt_embeddable(${target})
  foreach(name ${ARG_FILES})
    set(stem umwelt/v1/${name})
    add_custom_command(
      OUTPUT ${out}/${stem}.${suffix}.cc ${out}/${stem}.${suffix}.h
      COMMAND ${PROTOC} -I ${CMAKE_CURRENT_SOURCE_DIR} ${generator} ${stem}.proto
      DEPENDS ${stem}.proto)
    target_sources(${target} PRIVATE ${out}/${stem}.${suffix}.cc)
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(${target} PUBLIC ${ARG_USES})
endfunction()

umwelt_protos(umwelt_proto
  FILES admin bulk cluster command common dialog game load mind observatory peer percept report
    state stimulus world
  USES $<BUILD_INTERFACE:PkgConfig::protobuf> $<INSTALL_INTERFACE:protobuf::libprotobuf>)
umwelt_protos(umwelt_grpc_proto SERVICES
  FILES admin cluster game
  USES umwelt_proto $<BUILD_INTERFACE:PkgConfig::grpc++> $<INSTALL_INTERFACE:gRPC::grpc++>)
