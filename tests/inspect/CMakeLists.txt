toco_tests(inspect_tests debugger toco_compiler toco_graph toco_vm)
