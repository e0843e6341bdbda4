toco_tests(sharing_tests network toco_sharing toco_test_relay)
target_sources(sharing_tests PRIVATE ../runtime/process.cpp)
add_dependencies(sharing_tests toco)
