find_package(nlohmann_json REQUIRED)
toco_tests(compiler_tests compiler toco_compiler toco_graph toco_vm nlohmann_json::nlohmann_json)
shared_sources(compiler_tests compiler/support.cpp compiler/generator.cpp)
