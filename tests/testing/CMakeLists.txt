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

# Long simulations take the interpreter minutes, so these run only as compiled code.
set(stdlib_cpu stdlib)
set(examples_cpu examples)
file(GLOB_RECURSE stdlib_interp CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/stdlib/*.toco)
file(GLOB examples_interp CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/examples/*.toco)
list(FILTER stdlib_interp EXCLUDE REGEX "/(audio|character|joint|paths|physics|sdf|soft).toco")
list(FILTER examples_interp EXCLUDE REGEX "/(flight|paths|physics|platformer).toco")

foreach(backend interp cpu)
  add_test(NAME Stdlib.${backend} COMMAND toco test ${stdlib_${backend}} --backend ${backend}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME Examples.${backend} COMMAND toco test ${examples_${backend}} --backend ${backend} ${tolerance}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Stdlib.${backend} PROPERTIES LABELS compiler)
  set_tests_properties(Examples.${backend} PROPERTIES LABELS runtime)
  set_tests_properties(Stdlib.${backend} Examples.${backend} PROPERTIES
                       TIMEOUT 1800 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
