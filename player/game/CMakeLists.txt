# The `main` of a built game. It is linked here with all that does not depend on the game, so that `toco build`
# needs no compiler, start-up files or static libraries on the author's computer.
toco_library(toco_game .)
target_link_libraries(toco_game PRIVATE toco_player)

set(notices_file ${CMAKE_CURRENT_BINARY_DIR}/notices.txt)
write_notices(${notices_file} "These notices cover the software in this game, and not its own program, art or sound."
              ${game_parts})
set_source_files_properties(notices.cpp PROPERTIES
  COMPILE_DEFINITIONS TOCO_NOTICES="${notices_file}" OBJECT_DEPENDS ${notices_file})

# compiler_files(VARIABLE NAME...): where the C++ compiler has those files.
function(compiler_files variable)
  foreach(name ${ARGN})
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name} OUTPUT_VARIABLE file
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT IS_ABSOLUTE "${file}")
      find_file(found ${name} HINTS ${game_libraries_STATIC_LIBRARY_DIRS} NO_CACHE REQUIRED)
      set(file ${found})
      unset(found)
    endif()
    list(APPEND files ${file})
  endforeach()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# What vm/ and runtime/ use, but for the libraries that a player's computer has.
pkg_check_modules(game_libraries REQUIRED freetype2 stb libsodium libutf8proc libxxhash libzstd)
set(names ${game_libraries_STATIC_LIBRARIES} stdc++ gcc gcc_eh c_nonshared)
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names m dl pthread rt)
list(TRANSFORM names REPLACE "^(.+)$" "lib\\1.a")
compiler_files(archives ${names})
compiler_files(start_up Scrt1.o)

set(own toco_game toco_player toco_runtime toco_store toco_vm)
list(TRANSFORM own REPLACE "^(.+)$" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE own_files)
# Generated code calls the entry points, of which one brings the others. The start-up code comes last, since its
# unwind table has the mark that ends the whole table.
add_custom_command(
  OUTPUT ${TOCO_PLAYER_OBJECT}
  COMMAND ${TOCO_LLD} -r --strip-debug -o ${TOCO_PLAYER_OBJECT} -u main -u toco_allocate
          ${own_files} ${archives} ${start_up}
  DEPENDS ${own} ${archives} ${start_up}
  COMMENT "Linking the player of built games"
  VERBATIM)
add_custom_target(toco_player_object DEPENDS ${TOCO_PLAYER_OBJECT})
