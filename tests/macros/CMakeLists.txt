toco_tests(macro_tests editor toco_editing)

add_test(NAME Macros.TheirOwnTests COMMAND toco test graph-editor/macros WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(Macros.TheirOwnTests PROPERTIES LABELS editor ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
