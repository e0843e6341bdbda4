#version 450
#extension GL_GOOGLE_include_directive : require
// The sky, and the sun in it. An orthographic camera sees it as if in perspective.
#include "frame.glsl"
#include "cover.glsl"
#include "lighting.glsl"

void main() {
  vec2 across = (uv_step.xy * 2.0 - 1.0) * vec2(frame.half_width, frame.half_height) *
                mix(1.0, 0.5 / frame.half_height, frame.orthographic);
  vec3 direction = normalize(frame.ahead + frame.right * across.x - frame.up * across.y);
  color = vec4(sky_color(direction.y), 1.0);
  if (has_sun) {
    float apart = max(1.0 - dot(direction, frame.to_sun), 0.0);
    float disc = 1.0 - smoothstep(1.5e-4, 2.5e-4, apart);
    float halo = 1.0 / (1.0 + apart * 150.0);
    color.rgb += bounded(frame.sun_light.rgb * (disc * 12.0 + halo * halo * 0.4));
  }
}
