toco_tests(prediction_tests network toco_runtime toco_compiler)
shared_sources(prediction_tests runtime/process.cpp)
add_dependencies(prediction_tests toco)
