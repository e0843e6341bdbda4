# The machine that a program runs on. It needs no LMDB, so that built games can do without.
find_package(nlohmann_json REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

toco_library(toco_vm . assets kernels values)
target_link_libraries(toco_vm PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash)

# These loops run on every tick, and must be vectorised and unrolled whatever the build type.
set_source_files_properties(sort.cpp match_keys.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_subdirectory(store)
