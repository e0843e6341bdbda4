toco_library(toco_fuzz_targets targets)
target_compile_options(toco_fuzz_targets PRIVATE -O0)
target_compile_definitions(toco_fuzz_targets PRIVATE TOCO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(toco_fuzz_targets PUBLIC toco_compiler toco_runtime toco_importers toco_sharing)

toco_tests(fuzz_tests store toco_fuzz_targets)

# Without libFuzzer, this only lets tools see the file.
if(TOCO_SANITIZE STREQUAL "address")
  add_executable(toco-fuzz fuzzer/main.cpp)
  target_link_options(toco-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(toco-fuzz OBJECT EXCLUDE_FROM_ALL fuzzer/main.cpp)
endif()
toco_settings(toco-fuzz)
target_link_libraries(toco-fuzz PRIVATE toco_fuzz_targets)
