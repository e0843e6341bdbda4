# The inside of the libraries that `toco build --lib` makes. For each processor it is compiled and linked here into
# one object, with the part of vm/ and of the C++ library that it needs, so that authors need no compiler.

# This target only lets tools see the files one by one.
toco_library(toco_embedding .)
set_target_properties(toco_embedding PROPERTIES EXCLUDE_FROM_ALL ON)

# A host may be a shared library, so toco_vm's objects will not do. These files use no library but the headers of
# fmt, nlohmann-json and xxHash. They are compiled as three units, which takes a third of the time.
file(GLOB own CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cpp ${PROJECT_SOURCE_DIR}/vm/kernels/*.cpp)
set(machine array array_ops blocks convert entry_points format heap image machine machine_adopt machine_device
            match_states residence state_hash tick_rate type watch workers
            store/encoding store/snapshot store/typed_value store/value)
set(loops match_keys sort)
list(TRANSFORM machine REPLACE "^(.+)$" "vm/\\1.cpp")
list(TRANSFORM loops REPLACE "^(.+)$" "vm/\\1.cpp")
list(APPEND machine ${own})
file(GLOB values CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/vm/values/*.cpp)
list(APPEND values vm/json.cpp)
set(values_flags -Os -DJSON_NO_IO)
set(machine_flags -O2)
set(loops_flags -O3)
foreach(unit machine loops values)
  list(TRANSFORM ${unit} REPLACE "^(.+)$" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" lines)
  file(CONFIGURE OUTPUT ${unit}.cpp CONTENT "${lines}")
endforeach()

pkg_get_variable(xxhash_headers libxxhash includedir)
get_target_property(fmt_headers fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
list(GET fmt_headers 0 fmt_headers)
# A fixed separator keeps the C++ library's locales out.
set(flags -std=c++20 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -ffp-contract=off -fsigned-char
          -DNDEBUG -DFMT_HEADER_ONLY "-DFMT_STATIC_THOUSANDS_SEPARATOR=','" -DXXH_INLINE_ALL -Wno-psabi
          -Wno-subobject-linkage -I${PROJECT_SOURCE_DIR} -idirafter ${fmt_headers} -idirafter ${xxhash_headers})
set(roots create destroy step want save load hash tick message entry_points)
list(TRANSFORM roots PREPEND -Wl,--require-defined=toco_library_)

# library_runtime(TRIPLE COMPILER): makes TRIPLE.o.
function(library_runtime triple compiler)
  foreach(unit machine loops values)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${unit}-${triple}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${compiler} ${flags} ${${unit}_flags} -MD -MF ${object}.d -MT ${object}
              -o ${object} -c ${CMAKE_CURRENT_BINARY_DIR}/${unit}.cpp
      DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${unit}.cpp
      DEPFILE ${object}.d
      COMMENT "Compiling the ${unit} of libraries for ${triple}"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  # With no section groups left, a host's linker cannot trade a function here for the host's own copy.
  add_custom_command(
    OUTPUT ${triple}.o
    COMMAND ${compiler} -r -nostdlib -fuse-ld=bfd -Wl,--gc-sections,--force-group-allocation,--strip-debug ${roots}
            -o ${triple}.o ${objects} -Wl,-Bstatic,--start-group -lstdc++ -lgcc_eh -lgcc -Wl,--end-group
    DEPENDS ${objects}
    COMMENT "Linking the inside of libraries for ${triple}"
    VERBATIM)
  add_custom_target(toco_library_${triple} DEPENDS ${triple}.o)
endfunction()

library_runtime(x86_64-linux-gnu ${CMAKE_CXX_COMPILER})

option(TOCO_AARCH64 "Let `toco build --lib` cross-compile for AArch64, if there is a compiler for it" ON)
# The glob makes a build notice that the compiler has been installed or removed.
file(GLOB ignored CONFIGURE_DEPENDS /usr/bin/aarch64-linux-gnu-g++)
find_program(aarch64_compiler aarch64-linux-gnu-g++ NO_CACHE)
if(TOCO_AARCH64 AND aarch64_compiler)
  library_runtime(aarch64-linux-gnu ${aarch64_compiler})
endif()
