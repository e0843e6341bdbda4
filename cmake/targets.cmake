# Settings that all of Toco's targets share.
function(toco_settings target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  # Designated initialisers may leave out fields. Contraction would change the bits of float results.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                                           $<$<BOOL:${TOCO_WERROR}>:-Werror>)
  target_link_libraries(${target} PUBLIC fmt::fmt Threads::Threads)
endfunction()

# toco_library(NAME FOLDER...): a static library of the .cpp files in those folders.
function(toco_library target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
  toco_settings(${target})
endfunction()

# toco_tests(NAME LABEL LIBRARY...): a GoogleTest program of the .cpp files in the current folder.
function(toco_tests target label)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  toco_settings(${target})
  target_compile_options(${target} PRIVATE -O1)
  target_compile_definitions(${target} PRIVATE TOCO_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               TOCO_BINARY="${PROJECT_BINARY_DIR}/toco")
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${label} TIMEOUT 600
                       ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endfunction()
