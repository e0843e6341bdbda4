# embed_test(NAME SCRIPT ARG...)
function(embed_test name script)
  add_test(NAME Embed.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR}/toco ${ARGN})
  set(environment XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
  set_tests_properties(Embed.${name} PROPERTIES LABELS compiler TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

foreach(group Api Example Header Outputs)
  embed_test(${group} library_test.py ${group})
endforeach()

set(programs ${CMAKE_CURRENT_SOURCE_DIR}/types.toco ${CMAKE_CURRENT_SOURCE_DIR}/floats.toco
             ${CMAKE_CURRENT_SOURCE_DIR}/names.toco)
embed_test(SameOnX64 compare.py x86_64-linux-gnu ${programs})
embed_test(SameOnArm64 compare.py aarch64-linux-gnu ${programs})
embed_test(Processors library_test.py Processors)

find_program(qemu qemu-aarch64 NO_CACHE)
if(NOT qemu OR NOT TARGET toco_library_aarch64-linux-gnu)
  message(STATUS "Without qemu-user and g++-aarch64-linux-gnu, libraries are not tested on other processors")
  set_tests_properties(Embed.SameOnArm64 Embed.Processors PROPERTIES DISABLED ON)
endif()
