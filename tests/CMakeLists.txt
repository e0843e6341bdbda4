find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE /CMakeLists.txt "")
if(TOCO_SANITIZE STREQUAL "thread")
  # Workers and keyframes; the recorder, mixer, file clerk and streamer; hot reload; the editor's compiler, game
  # and questions; the link and the server.
  set(suites vm history recording devices streaming cli document debugger link sharing)
elseif(TOCO_SANITIZE)
  list(REMOVE_ITEM suites bench lint)
endif()
foreach(suite ${suites})
  add_subdirectory(${suite})
endforeach()
