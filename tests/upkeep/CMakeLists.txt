toco_tests(upkeep_tests store toco_upkeep toco_editing toco_sharing zstd)
add_dependencies(upkeep_tests toco)
