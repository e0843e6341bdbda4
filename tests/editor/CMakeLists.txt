toco_tests(editor_tests editor toco_editor)

find_package(nlohmann_json REQUIRED)
target_sources(editor_tests PRIVATE ../runtime/desktop.cpp ../runtime/process.cpp)
target_link_libraries(editor_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(editor_tests toco)
