add_executable(history_bench history.cpp)
toco_settings(history_bench)
target_compile_definitions(history_bench PRIVATE TOCO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(history_bench PRIVATE toco_compiler toco_graph toco_vm)
