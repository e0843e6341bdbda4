# Builds with Clang's sanitizers, for `./dev test --sanitize` and `./dev fuzz`.
set(TOCO_SANITIZE "" CACHE STRING "`address` for ASan and UBSan, `thread` for TSan, or nothing")
set(TOCO_PLAIN_BUILD "" CACHE PATH "For TOCO_SANITIZE: a build folder without it")

if(TOCO_SANITIZE STREQUAL "address")
  # The check of function types reads the bytes before a function, and generated code may start a page.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all)
elseif(TOCO_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(TOCO_SANITIZE)
  message(FATAL_ERROR "TOCO_SANITIZE is `${TOCO_SANITIZE}`, but must be `address` or `thread`")
endif()

if(TOCO_SANITIZE)
  # A built game is linked without a compiler, and so without a sanitizer's run-time library.
  set(TOCO_PLAYER_OBJECT ${TOCO_PLAIN_BUILD}/player/game/player.o)
  add_custom_target(toco_player_object)

  # These builds are nearly always cold, so they precompile the common headers: once for the product, and once
  # for the tests, which are not optimised.
  # Clang warns of a deprecated function inside libstdc++ 12, and of a macro that GoogleTest defines twice.
  list(APPEND sanitizers -Wno-deprecated-declarations -Wno-macro-redefined
                         -pthread -fno-omit-frame-pointer -gline-tables-only)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  foreach(headers product_headers test_headers)
    add_library(${headers} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_compile_options(${headers} PRIVATE ${sanitizers} -ffp-contract=off)
    target_link_libraries(${headers} PRIVATE fmt::fmt)
    target_precompile_headers(${headers} PRIVATE <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <fmt/format.h>
                              <functional> <map> <memory> <mutex> <optional> <set> <span> <string> <thread>
                              <unordered_map> <unordered_set> <variant> <vector>)
  endforeach()
  target_compile_options(test_headers PRIVATE -O0)
  target_precompile_headers(test_headers PRIVATE <fstream> <gmock/gmock.h> <random>)
endif()

function(toco_sanitize target)
  if(NOT TOCO_SANITIZE)
    return()
  endif()
  target_compile_options(${target} PRIVATE ${sanitizers})
  target_link_options(${target} PRIVATE ${sanitizers})
  if(target MATCHES "_tests$|^toco_fuzz_targets$")
    target_precompile_headers(${target} REUSE_FROM test_headers)
  else()
    target_precompile_headers(${target} REUSE_FROM product_headers)
  endif()
  # What guides libFuzzer. Tracing comparisons is slow, so only those who parse do it.
  if(TOCO_SANITIZE STREQUAL "address" AND target MATCHES "^toco_(vm|store|graph|import.*|sharing|compiler|runtime)$")
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    if(NOT target MATCHES "compiler|runtime")
      target_compile_options(${target} PRIVATE -fsanitize-coverage=trace-cmp)
    endif()
  endif()
endfunction()
