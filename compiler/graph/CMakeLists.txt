# The graph, its text view, its stored form, and the copies of libraries.
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

toco_library(toco_graph . ../text ../libraries)
target_link_libraries(toco_graph PUBLIC toco_vm toco_store PRIVATE toco_stdlib PkgConfig::utf8proc PkgConfig::xxhash)
