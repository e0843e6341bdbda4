toco_tests(values_tests compiler toco_compiler)
add_dependencies(values_tests toco)
