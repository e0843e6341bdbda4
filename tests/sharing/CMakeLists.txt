toco_tests(sharing_tests network toco_sharing toco_test_relay)
shared_sources(sharing_tests runtime/process.cpp)
add_dependencies(sharing_tests toco)
