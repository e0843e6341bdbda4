toco_tests(runtime_tests runtime toco_runtime toco_compiler)
shared_sources(runtime_tests runtime/desktop.cpp runtime/process.cpp)

pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
find_package(nlohmann_json REQUIRED)
target_link_libraries(runtime_tests PRIVATE PkgConfig::STB nlohmann_json::nlohmann_json)
add_dependencies(runtime_tests toco)
