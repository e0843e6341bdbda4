toco_tests(edit_tests editor toco_editing)
