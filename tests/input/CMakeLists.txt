toco_tests(input_tests runtime toco_runtime toco_compiler)

pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
find_package(nlohmann_json REQUIRED)
shared_sources(input_tests runtime/desktop.cpp runtime/process.cpp)
target_link_libraries(input_tests PRIVATE PkgConfig::SDL2 nlohmann_json::nlohmann_json)
add_dependencies(input_tests toco)
