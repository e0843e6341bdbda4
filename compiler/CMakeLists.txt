add_subdirectory(graph)
add_subdirectory(versions)
add_subdirectory(upkeep)

find_library(BUDDY_LIBRARY bdd REQUIRED)
find_package(LLVM 19.1 CONFIG REQUIRED HINTS /usr/lib/llvm-19)
find_package(nlohmann_json REQUIRED)
# These are linked statically, so that a run with no GPU has no more libraries to load.
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(SPIRV-Tools-link CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)
foreach(part core glsl hlsl msl cpp reflect c)
  find_package(spirv_cross_${part} CONFIG REQUIRED)
endforeach()

toco_library(toco_compiler . assets specialize ir passes schedule interpreter llvm spirv inspect quote)
target_link_libraries(toco_compiler PUBLIC toco_graph toco_vm
                                    PRIVATE toco_store ${BUDDY_LIBRARY} LLVM nlohmann_json::nlohmann_json
                                            glslang::glslang glslang::SPIRV
                                            glslang::glslang-default-resource-limits spirv-cross-c)

# Only llvm/ sees LLVM's headers.
file(GLOB llvm_sources CONFIGURE_DEPENDS llvm/*.cpp)
set_source_files_properties(${llvm_sources} PROPERTIES COMPILE_OPTIONS "-isystem;${LLVM_INCLUDE_DIRS}")

# glslang has no type information for UBSan to check.
if(TOCO_SANITIZE)
  set_source_files_properties(spirv/tools.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()

add_subdirectory(build)
add_subdirectory(libraries/librarian)
