# `./dev lint` builds this, and loads it into clang-tidy.
find_package(LLVM 19.1 CONFIG REQUIRED HINTS /usr/lib/llvm-19)
add_library(own_code_only MODULE EXCLUDE_FROM_ALL own_code_only.cpp)
target_include_directories(own_code_only SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
