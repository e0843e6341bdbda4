# Builds with Clang's sanitizers, for `./dev test --sanitize` and `./dev fuzz`.
set(TOCO_SANITIZE "" CACHE STRING "`address` for ASan and UBSan, `thread` for TSan, or nothing")
set(TOCO_PLAIN_BUILD "" CACHE PATH "For TOCO_SANITIZE: a build folder without it")

if(TOCO_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
elseif(TOCO_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(TOCO_SANITIZE)
  message(FATAL_ERROR "TOCO_SANITIZE is `${TOCO_SANITIZE}`, but must be `address` or `thread`")
endif()

if(TOCO_SANITIZE)
  # A built game is linked without a compiler, and so without a sanitizer's run-time library.
  set(TOCO_PLAYER_OBJECT ${TOCO_PLAIN_BUILD}/player/game/player.o)
  add_custom_target(toco_player_object)
endif()

function(toco_sanitize target)
  if(NOT TOCO_SANITIZE)
    return()
  endif()
  target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer -gline-tables-only)
  target_link_options(${target} PRIVATE ${sanitizers})
  # What guides libFuzzer. Tracing comparisons is slow, so only those who parse do it.
  if(TOCO_SANITIZE STREQUAL "address" AND target MATCHES "^toco_(vm|store|graph|import.*|sharing|compiler|runtime)$")
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    if(NOT target MATCHES "compiler|runtime")
      target_compile_options(${target} PRIVATE -fsanitize-coverage=trace-cmp)
    endif()
  endif()
endfunction()
