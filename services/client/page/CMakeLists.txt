# Bundles the page, with the SDK's source, into three files. esbuild erases types without checking
# them, so this needs neither Node.js nor the generated types.
find_program(ESBUILD esbuild REQUIRED)
set(sdk ${CMAKE_CURRENT_SOURCE_DIR}/../typescript/src)
set(out ${PROJECT_BINARY_DIR}/page)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* ${sdk}/*)
add_custom_command(
  OUTPUT ${out}/index.html ${out}/page.js ${out}/page.css
  COMMAND ${ESBUILD} page=src/main.ts page=src/styles/page.css --outdir=${out} --bundle --minify
    --format=esm --target=es2020 --log-level=warning
  COMMAND ${CMAKE_COMMAND} -E copy src/index.html ${out}/index.html
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${sources} tsconfig.json
  COMMENT "Bundling the page")
add_custom_target(umwelt_page DEPENDS ${out}/index.html ${out}/page.js ${out}/page.css)
