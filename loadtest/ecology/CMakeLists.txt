add_executable(ecology EXCLUDE_FROM_ALL)
umwelt_sources(ecology loadtest/ecology)
target_compile_definitions(ecology PRIVATE UMWELT_SAMPLE="${PROJECT_SOURCE_DIR}/deploy/worlds/sample")
target_link_libraries(ecology PRIVATE umwelt_cluster umwelt_content)
