foreach(name samples links grammars folders type_names)
  add_test(NAME Manual.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py ${PROJECT_BINARY_DIR}/toco)
  set_tests_properties(Manual.${name} PROPERTIES LABELS compiler TIMEOUT 600
                       ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
