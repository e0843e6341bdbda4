#version 450
#extension GL_GOOGLE_include_directive : require
// The box round a brush, as a strip of 14 vertices. Only its far faces are drawn, so the camera may be inside
// it.
#include "frame.glsl"
#define VARYING out
#include "brush.glsl"

layout(location = 0) in vec4 position_metallic;
layout(location = 1) in vec4 brush_rotation;
layout(location = 2) in vec4 brush_scale;
layout(location = 3) in vec4 brush_core;
layout(location = 4) in vec3 brush_form;
layout(location = 5) in vec4 brush_color;

void main() {
  vec3 side = vec3(ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexIndex & 1) * 2.0 - 1.0;
  vec3 corner = side * (brush_core.xyz + brush_form.y);
  vec3 position = position_metallic.xyz + turn(brush_rotation, corner * brush_scale.xyz);
  vec3 ray = -toward_camera(position);

  // The box is clipped only where it is too near: the brush may be in view when its far faces are not.
  gl_Position = project(position);
  gl_Position.z = mix(frame.near, 0.5, frame.orthographic);
  exit_distance = vec4(corner, distance_ahead(position));
  ray_advance =
      vec4(turn(brush_rotation * vec4(-1.0, -1.0, -1.0, 1.0), ray) / brush_scale.xyz, dot(ray, frame.ahead));
  core_glow = brush_core;
  float nearest = max(distance_ahead(position_metallic.xyz) - distance(position, position_metallic.xyz), 0.0);
  float pixel = 2.0 * frame.half_height * frame.pixel.y * clip_depth(nearest).y;
  float widest = max(max(brush_scale.x, brush_scale.y), brush_scale.z);
  corner_bevel_taper = vec4(brush_form, clamp(0.08 * pixel / widest, 1e-3, 0.05));
  rotation = brush_rotation;
  scale_roughness = brush_scale;
  color_metallic = vec4(brush_color.wzy, position_metallic.w);
}
