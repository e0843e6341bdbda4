// Making recorded tests from play.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "suite/blocks.h"
#include "vm/store/recording.h"

namespace toco::suite {

/// Stores a span, in which the program does not change, as a test of the program in the file `program`.
/// Without a `name` it is `play-1`, or the next that is free. Gives the test's file. Any thread may call it.
/// @throws Error if the name is taken, or the span is empty or cannot run.
std::filesystem::path add_recorded_test(const Take& span, float dt, const std::filesystem::path& program,
                                        const Engine& engine, const std::string& name = {});

/// The ticks `from` to `to`, inclusive, of the last take that has them. By default the span starts where that
/// take's program last changed, and ends with the take.
/// @throws Error if no take has them, or the program changes among them.
Take cut_span(const Recording& recording, std::optional<std::int32_t> from, std::optional<std::int32_t> to,
              const Engine& engine);

/// Compiles a program that a recording holds, for a run of `ticks`.
/// @throws Error if it is damaged or has errors.
std::shared_ptr<Program> build_held(const store::Value& program, std::int64_t ticks, const Engine& engine);

/// Writes the test of `span`, whose last tick `machine` has just run.
void write_test(const std::filesystem::path& file, const Take& span, const Machine& machine);

}  // namespace toco::suite
