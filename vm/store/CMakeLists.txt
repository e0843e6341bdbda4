# Values, their stream form and the store.
pkg_check_modules(store_libraries REQUIRED IMPORTED_TARGET lmdb libsodium libzstd)

toco_library(toco_store .)
target_link_libraries(toco_store PUBLIC toco_vm PRIVATE PkgConfig::store_libraries)
