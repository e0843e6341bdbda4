find_package(nlohmann_json REQUIRED)
toco_tests(gpu_kernel_tests gpu toco_runtime toco_compiler nlohmann_json::nlohmann_json)
target_sources(gpu_kernel_tests PRIVATE ../compiler/support.cpp ../compiler/generator.cpp ../gpu/support.cpp)
toco_shaders(gpu_kernel_tests ../gpu)
