# Compiling ahead of time, and linking.
toco_library(toco_build .)
target_link_libraries(toco_build PUBLIC toco_compiler PRIVATE toco_store)
