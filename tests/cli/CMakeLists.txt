toco_tests(cli_tests vm toco_vm)
add_dependencies(cli_tests toco)
