toco_tests(gpu_tests gpu toco_runtime toco_compiler)
toco_shaders(gpu_tests .)
add_dependencies(gpu_tests toco)
