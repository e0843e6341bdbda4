# Moving projects and running programs between machines.
pkg_check_modules(sharing_libraries REQUIRED IMPORTED_TARGET libsodium)

toco_library(toco_sharing .)
target_link_libraries(toco_sharing PUBLIC toco_versions toco_runtime PRIVATE toco_compiler PkgConfig::sharing_libraries)
