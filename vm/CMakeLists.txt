# The machine that a program runs on. It needs no LMDB, so that built games can do without.
find_package(nlohmann_json REQUIRED)
toco_library(toco_vm .)
target_link_libraries(toco_vm PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(store)
