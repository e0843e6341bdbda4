toco_tests(gpu_picture_tests gpu toco_runtime toco_compiler)
target_sources(gpu_picture_tests PRIVATE ../compiler/support.cpp ../gpu/support.cpp)
toco_shaders(gpu_picture_tests ../gpu)
