toco_tests(editor_tests editor toco_editor)

find_package(nlohmann_json REQUIRED)
find_package(X11 REQUIRED)
shared_sources(editor_tests editor/editing.cpp runtime/desktop.cpp runtime/process.cpp)
target_link_libraries(editor_tests PRIVATE nlohmann_json::nlohmann_json X11::X11)
add_dependencies(editor_tests toco)
