# What `toco run` and a built game share.
find_package(CLI11 REQUIRED)

toco_library(toco_player .)
target_link_libraries(toco_player PUBLIC toco_runtime PRIVATE CLI11::CLI11)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(NOT TOCO_SANITIZE)
  add_subdirectory(game)
endif()
