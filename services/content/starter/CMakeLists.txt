umwelt_library(umwelt_starter FOLDERS services/content/starter USES umwelt_content)

# Has the binary carry a file, which `umwelt new` writes as `name`.
macro(umwelt_starter_file name source)
  file(READ ${source} bytes)
  string(APPEND entries "{\"${name}\", R\"file(${bytes})file\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endmacro()

set(entries "")
set(world ${CMAKE_CURRENT_SOURCE_DIR}/world)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${world} ${world}/*.yaml ${world}/*.lua)
foreach(name ${names})
  umwelt_starter_file(${name} ${world}/${name})
endforeach()
umwelt_starter_file(.umwelt/annotations.lua
  ${PROJECT_SOURCE_DIR}/actors/rules/scripting/annotations.lua)
file(CONFIGURE OUTPUT starter_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(umwelt_starter PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
