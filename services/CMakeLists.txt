foreach(service metrics store content cluster client gateway cli)
  add_subdirectory(${service})
endforeach()
