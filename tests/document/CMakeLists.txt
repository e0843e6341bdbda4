toco_tests(document_tests editor toco_editing)
add_dependencies(document_tests toco)
