toco_tests(ship_tests runtime toco_build)
add_dependencies(ship_tests toco)
