toco_tests(device_tests runtime toco_runtime toco_compiler)
shared_sources(device_tests runtime/process.cpp)
add_dependencies(device_tests toco)

# mixer_test.cpp counts the calls of these.
foreach(function malloc calloc realloc free pthread_mutex_lock)
  target_link_options(device_tests PRIVATE LINKER:--wrap=${function})
endforeach()
# It also defines `operator new`, as TSan's library does.
if(TOCO_SANITIZE STREQUAL "thread")
  target_link_options(device_tests PRIVATE LINKER:--allow-multiple-definition)
  target_compile_definitions(device_tests PRIVATE TOCO_UNDER_TSAN)
endif()
