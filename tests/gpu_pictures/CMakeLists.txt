toco_tests(gpu_picture_tests gpu toco_runtime toco_compiler)
shared_sources(gpu_picture_tests compiler/support.cpp)
target_sources(gpu_picture_tests PRIVATE ../gpu/support.cpp)
toco_shaders(gpu_picture_tests ../gpu)
