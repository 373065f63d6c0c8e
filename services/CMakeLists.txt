foreach(service metrics store content cluster client gateway observatory cli)
  add_subdirectory(${service})
endforeach()
