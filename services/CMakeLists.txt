foreach(service system http metrics client rpc store content cluster gateway observatory testing cli)
  add_subdirectory(${service})
endforeach()
