find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# shared_sources(TARGET FILE...): gives a test program those files of tests/, which are compiled once for all.
function(shared_sources target)
  get_target_property(sources ${target} SOURCES)
  foreach(file ${ARGN})
    set(path ${PROJECT_SOURCE_DIR}/tests/${file})
    # By this ending, a sanitizer's build gives it the precompiled headers of tests.
    string(MAKE_C_IDENTIFIER ${file}_for_tests object)
    if(NOT TARGET ${object})
      add_library(${object} OBJECT ${path})
      toco_settings(${object})
      target_compile_options(${object} PRIVATE -O0)
      target_compile_definitions(${object} PRIVATE TOCO_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   TOCO_BINARY="${PROJECT_BINARY_DIR}/toco")
      target_link_libraries(${object} PRIVATE GTest::gmock nlohmann_json::nlohmann_json)
    endif()
    list(REMOVE_ITEM sources ${path})
    list(APPEND sources $<TARGET_OBJECTS:${object}>)
  endforeach()
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")
endfunction()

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
