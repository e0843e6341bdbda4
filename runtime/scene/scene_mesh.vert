#version 450
#extension GL_GOOGLE_include_directive : require
// One vertex of one copy of a mesh.
#include "frame.glsl"
#define VARYING out
#include "material.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_tangent;
layout(location = 3) in vec2 vertex_uv;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) in vec4 weights;
layout(location = 6) in uvec4 joints;
layout(location = 7) in mat3x4 rows;
layout(location = 10) in vec4 copy_color;

layout(set = 1, binding = 6, std430) readonly buffer Skin { mat3x4 skin[]; };

void main() {
  vec3 position = vertex_position;
  vec3 normal = vertex_normal;
  vec3 along = vertex_tangent.xyz;
  if (is_skinned) {
    uvec4 at = joints + material.first_joint;
    mat3x4 bend =
        skin[at.x] * weights.x + skin[at.y] * weights.y + skin[at.z] * weights.z + skin[at.w] * weights.w;
    position = vec4(position, 1.0) * bend;
    normal = vec4(normal, 0.0) * bend;
    along = vec4(along, 0.0) * bend;
  }
  // A copy is never sheared, so its columns' lengths are its scale.
  vec3 squares = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
  float mirror = dot(cross(rows[0].xyz, rows[1].xyz), rows[2].xyz) < 0.0 ? -1.0 : 1.0;
  vec2 uv = vertex_uv * material.tiling;

  relative = vec4(position, 1.0) * rows;
  gl_Position = project(relative);
  toward_u = vec4(toward_camera(relative), uv.x);
  normal_v = vec4(unit(vec4(normal / squares, 0.0) * rows), uv.y);
  tint = material.color * vertex_color * copy_color.wzyx;
  local_metallic = vec4(vertex_position, material.metallic);
  world_roughness = vec4(relative + frame.eye, material.roughness);
  emission = material.emission;
  tangent = has_normal_map ? vec4(unit(vec4(along, 0.0) * rows), vertex_tangent.w * mirror) : vec4(0.0);
}
