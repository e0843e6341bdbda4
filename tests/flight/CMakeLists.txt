# Whole games of examples/flight.toco, which are too long for the interpreter that the examples also run on.
add_test(NAME Flight.WholeGames COMMAND toco test ${CMAKE_CURRENT_SOURCE_DIR}/games.toco --backend cpu)
set_tests_properties(Flight.WholeGames PROPERTIES LABELS runtime TIMEOUT 600
                     ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache)
