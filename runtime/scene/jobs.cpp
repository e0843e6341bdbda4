#include "runtime/scene/jobs.h"

#include <array>
#include <cstddef>

#include "runtime/scene/plan.h"

namespace toco::scene {
namespace {

constexpr std::uint32_t blended_fragment[] = {
#include "scene_blended.frag.inc"
};
constexpr std::uint32_t brush_fragment[] = {
#include "scene_brush.frag.inc"
};
constexpr std::uint32_t brush_vertex[] = {
#include "scene_brush.vert.inc"
};
constexpr std::uint32_t brush_shadow_fragment[] = {
#include "scene_brush_shadow.frag.inc"
};
constexpr std::uint32_t cover_vertex[] = {
#include "scene_cover.vert.inc"
};
constexpr std::uint32_t cutout_fragment[] = {
#include "scene_cutout.frag.inc"
};
constexpr std::uint32_t daylight_fragment[] = {
#include "scene_daylight.frag.inc"
};
constexpr std::uint32_t lamp_fragment[] = {
#include "scene_lamp.frag.inc"
};
constexpr std::uint32_t lamp_vertex[] = {
#include "scene_lamp.vert.inc"
};
constexpr std::uint32_t mesh_vertex[] = {
#include "scene_mesh.vert.inc"
};
constexpr std::uint32_t opaque_fragment[] = {
#include "scene_opaque.frag.inc"
};
constexpr std::uint32_t sky_fragment[] = {
#include "scene_sky.frag.inc"
};
constexpr std::uint32_t smooth_fragment[] = {
#include "scene_smooth.frag.inc"
};
constexpr std::uint32_t sprite_fragment[] = {
#include "scene_sprite.frag.inc"
};
constexpr std::uint32_t sprite_vertex[] = {
#include "scene_sprite.vert.inc"
};
constexpr std::uint32_t tone_fragment[] = {
#include "scene_tone.frag.inc"
};

using Attribute = VkVertexInputAttributeDescription;
using assets::Vertex;

constexpr VkFormat float1 = VK_FORMAT_R32_SFLOAT;
constexpr VkFormat float2 = VK_FORMAT_R32G32_SFLOAT;
constexpr VkFormat float3 = VK_FORMAT_R32G32B32_SFLOAT;
constexpr VkFormat float4 = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat bytes4 = VK_FORMAT_R8G8B8A8_UNORM;

// An attribute of four floats may cover several members.
constexpr std::array<Attribute, 11> mesh_attributes{{
    {0, 1, float3, offsetof(Vertex, position)},
    {1, 1, float3, offsetof(Vertex, normal)},
    {2, 1, float4, offsetof(Vertex, tangent)},
    {3, 1, float2, offsetof(Vertex, uv)},
    {4, 1, bytes4, offsetof(Vertex, color)},
    {5, 1, bytes4, offsetof(Vertex, weights)},
    {6, 1, VK_FORMAT_R16G16B16A16_UINT, offsetof(Vertex, joints)},
    {7, 0, float4, 0},
    {8, 0, float4, 16},
    {9, 0, float4, 32},
    {10, 0, bytes4, offsetof(Instance, color)},
}};
constexpr std::array<Attribute, 6> brush_attributes{{
    {0, 0, float4, offsetof(Brush, position)},
    {1, 0, float4, offsetof(Brush, rotation)},
    {2, 0, float4, offsetof(Brush, scale)},
    {3, 0, float4, offsetof(Brush, core)},
    {4, 0, float3, offsetof(Brush, corner)},
    {5, 0, bytes4, offsetof(Brush, color)},
}};
constexpr std::array<Attribute, 5> lamp_attributes{{
    {0, 0, float4, offsetof(Lamp, position)},
    {1, 0, float4, offsetof(Lamp, light)},
    {2, 0, float4, offsetof(Lamp, direction)},
    {3, 0, float4, offsetof(LampArea, corners)},
    {4, 0, float1, offsetof(LampArea, depth)},
}};
constexpr std::array<Attribute, 5> sprite_attributes{{
    {0, 0, float4, offsetof(Sprite, position)},
    {1, 0, float4, offsetof(Sprite, stretch)},
    {2, 0, float1, offsetof(Sprite, intensity)},
    {3, 0, VK_FORMAT_R32_UINT, offsetof(Sprite, frame)},
    {4, 0, bytes4, offsetof(Sprite, color)},
}};

constexpr Source meshes{mesh_vertex, mesh_attributes, sizeof(Instance), true, VK_CULL_MODE_BACK_BIT};
constexpr Source brushes{brush_vertex, brush_attributes, sizeof(Brush), false, VK_CULL_MODE_FRONT_BIT};
constexpr Source lamps{lamp_vertex, lamp_attributes, sizeof(LampArea)};
constexpr Source sprites{sprite_vertex, sprite_attributes, sizeof(Sprite)};
constexpr Source cover{cover_vertex};

constexpr VkCompareOp nearer = VK_COMPARE_OP_GREATER_OR_EQUAL;
constexpr VkCompareOp behind_something = VK_COMPARE_OP_LESS;

}  // namespace

JobInfo info_of(const Recipe& recipe) {
  const Words holes = (recipe.features & HasCutout) != 0 ? Words(cutout_fragment) : Words();
  switch (recipe.job) {
    case Job::Mesh: return {Step::Surfaces, meshes, opaque_fragment, nearer};
    case Job::MeshShadow: return {Step::Shadows, meshes, holes, nearer};
    case Job::BlendedMesh: return {Step::Lighting, meshes, blended_fragment, nearer, Mix::Over};
    case Job::Brush: return {Step::Surfaces, brushes, brush_fragment, nearer};
    case Job::BrushShadow: return {Step::Shadows, brushes, brush_shadow_fragment, nearer};
    case Job::Daylight: return {Step::Lighting, cover, daylight_fragment, behind_something, Mix::Through};
    case Job::Sky: return {Step::Lighting, cover, sky_fragment, VK_COMPARE_OP_EQUAL};
    case Job::Lamp: return {Step::Lighting, lamps, lamp_fragment, behind_something, Mix::Over};
    case Job::Sprite: return {Step::Lighting, sprites, sprite_fragment, nearer, Mix::Over};
    case Job::Effect: return {Step::Effect, cover};
    case Job::ToneMap: return {Step::Toned, cover, tone_fragment};
    case Job::Smooth: return {Step::Toned, cover, smooth_fragment};
    case Job::TonedEffect: break;
  }
  return {Step::Toned, cover};
}

}  // namespace toco::scene
