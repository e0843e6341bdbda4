toco_tests(upkeep_tests store toco_upkeep toco_editing zstd)
add_dependencies(upkeep_tests toco)
