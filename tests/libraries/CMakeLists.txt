toco_tests(libraries_tests store toco_graph)
add_dependencies(libraries_tests toco)
