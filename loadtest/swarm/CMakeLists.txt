foreach(folder bots scenarios reports)
  add_subdirectory(../${folder} ${PROJECT_BINARY_DIR}/loadtest/${folder})
endforeach()
