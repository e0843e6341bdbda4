toco_tests(history_tests vm toco_compiler toco_graph toco_store)
