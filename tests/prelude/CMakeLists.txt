toco_tests(prelude_tests compiler toco_compiler toco_graph toco_vm)
