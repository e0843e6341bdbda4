toco_tests(prediction_tests network toco_runtime toco_compiler)
target_sources(prediction_tests PRIVATE ../runtime/process.cpp)
add_dependencies(prediction_tests toco)
