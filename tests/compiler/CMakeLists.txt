find_package(nlohmann_json REQUIRED)
toco_tests(compiler_tests compiler toco_compiler toco_graph toco_vm nlohmann_json::nlohmann_json)
