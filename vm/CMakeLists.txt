find_package(nlohmann_json REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

toco_library(toco_vm .)
target_link_libraries(toco_vm PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash)

add_subdirectory(store)
