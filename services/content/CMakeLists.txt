find_package(nlohmann_json REQUIRED)

umwelt_library(umwelt_content
  FOLDERS services/content ./files ./yaml ./definitions ./generator
          services/content/circle ./source ../importing ../tiled ../tiled/source
          services/content/mind
  USES umwelt_rules absl::statusor absl::strings PkgConfig::yaml-cpp)
target_link_libraries(umwelt_content
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::icu-i18n PkgConfig::libzstd PkgConfig::pugixml PkgConfig::zlib)

# Adds a file to EmbeddedFiles(), as `name`.
macro(umwelt_embed name source)
  file(READ ${source} bytes)
  string(APPEND entries "{\"${name}\", R\"file(${bytes})file\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endmacro()

set(entries "")
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.yaml *.lua *.json)
foreach(name ${names})
  umwelt_embed(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
endforeach()
umwelt_embed(annotations.lua ${PROJECT_SOURCE_DIR}/actors/rules/scripting/annotations.lua)
file(CONFIGURE OUTPUT embedded_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(umwelt_content PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

umwelt_library(umwelt_starter FOLDERS services/content/starter USES umwelt_content)
target_link_libraries(umwelt_starter PRIVATE nlohmann_json::nlohmann_json)
