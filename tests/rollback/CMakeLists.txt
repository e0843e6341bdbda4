toco_tests(rollback_tests network toco_runtime toco_build toco_test_relay)
shared_sources(rollback_tests runtime/process.cpp)
add_dependencies(rollback_tests toco)
