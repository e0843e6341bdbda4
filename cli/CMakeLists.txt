find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(toco ${sources})
toco_settings(toco)
target_compile_definitions(toco PRIVATE TOCO_VERSION="${PROJECT_VERSION}")
target_link_libraries(toco PRIVATE toco_editor toco_testing toco_compiler toco_graph toco_runtime toco_vm CLI11::CLI11)
set_target_properties(toco PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
