# The relay of relay.h, for other tests and as a program.
add_library(toco_test_relay STATIC tool/relay.cpp)
toco_settings(toco_test_relay)

add_executable(relay tool/relay_main.cpp)
toco_settings(relay)
target_link_libraries(relay PRIVATE toco_test_relay)

toco_tests(link_tests network toco_runtime toco_test_relay)
