#pragma once

#include <string_view>
#include <utility>

namespace toco::graph {

/// The prelude's vectors: how `to_string` spells each, and its name.
inline constexpr std::pair<std::string_view, std::string_view> vector_names[] = {
    {"{x: f32, y: f32}", "vec2"},
    {"{x: f32, y: f32, z: f32}", "vec3"},
    {"{w: f32, x: f32, y: f32, z: f32}", "vec4"},
    {"{x: i32, y: i32}", "ivec2"},
    {"{x: i32, y: i32, z: i32}", "ivec3"},
};

}  // namespace toco::graph
