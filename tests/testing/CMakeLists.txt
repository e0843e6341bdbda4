pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
toco_tests(testing_tests runtime toco_store PkgConfig::STB)
add_dependencies(testing_tests toco)

# The examples' golden pictures have text, so with another version of the font only their sizes can be compared.
file(SHA256 ${TOCO_REGULAR_FONT} font)
set(tolerance "")
if(NOT font STREQUAL a7e791e8f5a0fb02b65663f7fca73e1d1ca9543f772ad480cbd76f4e3fe3f8cc)
  message(STATUS "Inter is not the version in Debian 12, so the examples' golden pictures will not be compared")
  set(tolerance --tolerance 255)
endif()

foreach(backend interp cpu)
  add_test(NAME Stdlib.${backend} COMMAND toco test stdlib --backend ${backend} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME Examples.${backend} COMMAND toco test examples --backend ${backend} ${tolerance}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Stdlib.${backend} PROPERTIES LABELS compiler)
  set_tests_properties(Examples.${backend} PROPERTIES LABELS runtime)
  set_tests_properties(Stdlib.${backend} Examples.${backend} PROPERTIES
                       TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
