toco_tests(soak_tests runtime toco_editor)

find_package(nlohmann_json REQUIRED)
shared_sources(soak_tests document/main.cpp editor/editing.cpp runtime/desktop.cpp runtime/process.cpp)
target_link_libraries(soak_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(soak_tests toco)
