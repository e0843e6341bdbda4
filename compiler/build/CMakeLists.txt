# Compiling ahead of time, and linking.
toco_library(toco_build .)
target_link_libraries(toco_build PUBLIC toco_compiler PRIVATE toco_store ${CMAKE_DL_LIBS})
set_source_files_properties(game.cpp PROPERTIES COMPILE_DEFINITIONS TOCO_VERSION="${PROJECT_VERSION}")
set_source_files_properties(lld.cpp PROPERTIES COMPILE_DEFINITIONS TOCO_LLD="${TOCO_LLD}")

# The player is built in, so that `toco` needs no file beside it.
add_dependencies(toco_build toco_player_object)
set_source_files_properties(player_object.cpp PROPERTIES
  COMPILE_DEFINITIONS TOCO_PLAYER_OBJECT="${TOCO_PLAYER_OBJECT}" OBJECT_DEPENDS ${TOCO_PLAYER_OBJECT})
