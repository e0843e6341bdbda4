toco_tests(recording_tests runtime toco_runtime toco_compiler)

find_package(nlohmann_json REQUIRED)
target_link_libraries(recording_tests PRIVATE nlohmann_json::nlohmann_json)
