# The prelude and std.* are compiled into the binary, so that it needs no files beside it.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.toco)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DMODULES=${modules}" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp -P embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${modules} embed.cmake
  COMMENT "Embedding the standard library"
  VERBATIM)
add_library(toco_stdlib STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
toco_settings(toco_stdlib)
