toco_tests(versions_tests store toco_versions)
add_dependencies(versions_tests toco)
