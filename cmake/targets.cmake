# Settings that all of Toco's targets share.
function(toco_settings target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  # Designated initialisers may leave out fields. Contraction would change the bits of float results.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                                           $<$<BOOL:${TOCO_WERROR}>:-Werror>)
  target_link_libraries(${target} PUBLIC fmt::fmt Threads::Threads)
  toco_sanitize(${target})
endfunction()

# toco_library(NAME FOLDER...): a static library of the .cpp files in those folders.
function(toco_library target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
  toco_settings(${target})
endfunction()

# toco_shaders(TARGET FOLDER...): each shader in those folders becomes NAME.inc, a list of SPIR-V words to #include.
# A shader may include the .glsl files beside it.
function(toco_shaders target)
  find_program(TOCO_GLSLANG NAMES glslang glslangValidator REQUIRED)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.vert ${folder}/*.frag ${folder}/*.comp)
    file(GLOB parts CONFIGURE_DEPENDS ${folder}/*.glsl)
    foreach(source ${sources})
      cmake_path(GET source FILENAME shader)
      add_custom_command(OUTPUT ${shader}.inc DEPENDS ${source} ${parts} VERBATIM
                         COMMAND ${TOCO_GLSLANG} --quiet --target-env vulkan1.0 -x -o ${shader}.inc ${source})
      target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
    endforeach()
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# toco_embed(TARGET HEADER FUNCTION PATTERN...): defines FUNCTION, which gives the files in and below the current
# folder that match, but for those of tests.
function(toco_embed target header function)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  list(FILTER modules EXCLUDE REGEX "\\.tests/")
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} "-DMODULES=${modules}" -DHEADER=${header} -DFUNCTION=${function}
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp -P ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${modules} ${script}
    VERBATIM)
  add_library(${target} STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
  toco_settings(${target})
endfunction()

# toco_tests(NAME LABEL LIBRARY...): a GoogleTest program of the .cpp files in the current folder.
function(toco_tests target label)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  toco_settings(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_compile_definitions(${target} PRIVATE TOCO_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               TOCO_BINARY="${PROJECT_BINARY_DIR}/toco")
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${label} TIMEOUT 600
                       ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endfunction()
