toco_tests(debugger_tests debugger toco_editor)

find_package(nlohmann_json REQUIRED)
shared_sources(debugger_tests document/main.cpp editor/editing.cpp runtime/desktop.cpp runtime/process.cpp)
target_link_libraries(debugger_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(debugger_tests toco)
