toco_tests(upkeep_tests store toco_upkeep toco_editing)
add_dependencies(upkeep_tests toco)
