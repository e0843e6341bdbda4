# What `toco test` does, apart from its printing. It joins the compiler and the runtime.
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

toco_library(toco_testing .)
target_link_libraries(toco_testing PUBLIC toco_compiler toco_runtime toco_store PRIVATE PkgConfig::STB PkgConfig::xxhash)
