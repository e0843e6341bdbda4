// Reads back the nearest opaque surface at this pixel.

layout(set = 1, binding = 1) uniform sampler2D colors;
layout(set = 1, binding = 2) uniform sampler2D normals;
layout(set = 1, binding = 3) uniform sampler2D depths;

Surface stored_surface() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 color = texelFetch(colors, pixel, 0);
  vec4 normal = texelFetch(normals, pixel, 0);
  vec2 ratio = frame.from_depth.xz * texelFetch(depths, pixel, 0).x + frame.from_depth.yw;
  float distance = ratio.x / ratio.y;
  vec2 across = (gl_FragCoord.xy * frame.pixel * 2.0 - 1.0) * clip_depth(distance).y;
  vec3 position = frame.right * (across.x * frame.half_width) - frame.up * (across.y * frame.half_height) +
                  frame.ahead * distance;
  return surface_of(position, unit(normal.xyz), color.rgb, color.a, normal.w);
}
