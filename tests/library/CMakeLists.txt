# library_test(NAME SCRIPT ARG...), with the script's path from the root.
function(library_test name script)
  add_test(NAME Library.${name} COMMAND python3 -B ${PROJECT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(Library.${name} PROPERTIES LABELS compiler TIMEOUT 600
                       ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

library_test(Reference docs/reference/make.py --check)
library_test(Scripts tests/library/scripts_test.py ${PROJECT_BINARY_DIR}/toco)

file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.toco ${PROJECT_SOURCE_DIR}/stdlib/std/*.toco)
foreach(path ${modules})
  get_filename_component(module ${path} NAME_WE)
  library_test(Examples.${module} docs/reference/examples.py ${PROJECT_BINARY_DIR}/toco ${module})
endforeach()
