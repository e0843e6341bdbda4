toco_tests(scene_tests editor toco_editing)
