add_test(NAME Promises.EachRelease COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/promises_test.py ${PROJECT_BINARY_DIR}/toco)
set_tests_properties(Promises.EachRelease PROPERTIES LABELS store TIMEOUT 600
                     ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache;CC=${CMAKE_C_COMPILER}")
