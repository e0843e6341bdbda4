# Compiling ahead of time, and linking.
toco_library(toco_build .)
target_link_libraries(toco_build PUBLIC toco_compiler PRIVATE toco_store ${CMAKE_DL_LIBS})
set_source_files_properties(game.cpp PROPERTIES COMPILE_DEFINITIONS TOCO_VERSION="${PROJECT_VERSION}")
set_source_files_properties(lld.cpp PROPERTIES COMPILE_DEFINITIONS TOCO_LLD="${TOCO_LLD}")

# The player is built in, so that `toco` needs no file beside it. This goes around any compiler cache, which may
# not see that the player has changed.
cmake_path(GET TOCO_PLAYER_OBJECT PARENT_PATH player_folder)
set(wrapper ${CMAKE_CURRENT_SOURCE_DIR}/player_object.s)
set(wrapped ${CMAKE_CURRENT_BINARY_DIR}/wrapped_player.o)
add_custom_command(OUTPUT ${wrapped} COMMAND ${CMAKE_CXX_COMPILER} -c ${wrapper} -o ${wrapped}
                   WORKING_DIRECTORY ${player_folder} DEPENDS ${wrapper} ${TOCO_PLAYER_OBJECT} toco_player_object VERBATIM)
target_sources(toco_build PRIVATE ${wrapped})

# So is the inside of libraries, for each processor that embed/ has a compiler for.
set(wrapper ${CMAKE_CURRENT_SOURCE_DIR}/library_runtime.S)
set(wrapped ${CMAKE_CURRENT_BINARY_DIR}/wrapped_libraries.o)
set(runtimes ${PROJECT_BINARY_DIR}/embed/x86_64-linux-gnu.o toco_library_x86_64-linux-gnu)
set(has_aarch64 0)
if(TARGET toco_library_aarch64-linux-gnu)
  list(APPEND runtimes ${PROJECT_BINARY_DIR}/embed/aarch64-linux-gnu.o toco_library_aarch64-linux-gnu)
  set(has_aarch64 1)
endif()
add_custom_command(OUTPUT ${wrapped} COMMAND ${CMAKE_CXX_COMPILER} -DHAS_AARCH64=${has_aarch64} -c ${wrapper} -o ${wrapped}
                   WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/embed DEPENDS ${wrapper} ${runtimes} VERBATIM)
target_sources(toco_build PRIVATE ${wrapped})
