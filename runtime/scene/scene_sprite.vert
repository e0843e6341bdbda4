#version 450
#extension GL_GOOGLE_include_directive : require
// A corner of a sprite. One that is smaller than a pixel is drawn as large as one, and fainter.
#include "frame.glsl"

layout(push_constant) uniform Sprites {
  uvec2 frames;
  float cover;  // 0 if they glow.
}
sprites;

layout(location = 0) in vec4 position_radius;
layout(location = 1) in vec4 stretch_angle;
layout(location = 2) in float intensity;
layout(location = 3) in uint picture;
layout(location = 4) in vec4 sprite_color;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 tint;
layout(location = 2) flat out vec3 haze;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
  vec3 center = position_radius.xyz;
  float pixel =
      2.0 * frame.half_height * frame.pixel.y * clip_depth(max(distance_ahead(center), frame.near)).y;
  float radius = max(position_radius.w, 1.25 * pixel);

  // The image's top leads a stretched sprite.
  vec3 stretch = stretch_angle.xyz;
  vec3 aside = cross(unit(toward_camera(center)), stretch);
  vec2 seen = vec2(dot(aside, frame.right), -dot(aside, frame.up));
  vec2 x = dot(seen, seen) > 1e-20 ? normalize(seen) : vec2(cos(stretch_angle.w), sin(stretch_angle.w));
  vec2 across = (x * corner.x + vec2(-x.y, x.x) * corner.y) * radius;
  gl_Position = project(center + stretch * max(corner.y, 0.0) + frame.right * across.x - frame.up * across.y);

  uvec2 cell = uvec2(picture % sprites.frames.x, picture / sprites.frames.x);
  uv = has_color_map ? (vec2(cell) + corner * 0.5 + 0.5) / vec2(sprites.frames) : corner;
  float shrunk = position_radius.w / radius;
  float opacity = sprite_color.x * shrunk * shrunk;
  float clear = clearness(center);
  tint = vec4(to_linear(sprite_color.wzy) * intensity * clear, sprites.cover) * opacity;
  haze = frame.fog_color * (1.0 - clear) * tint.a;
}
