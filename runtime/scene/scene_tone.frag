#version 450
#extension GL_GOOGLE_include_directive : require
// From light to sRGB. Colours below the knee stay as they are, so a material looks as it was picked; brighter
// ones fade to white, and their hue drifts a little as on film, so that a fire goes through yellow.
#include "frame.glsl"
#include "cover.glsl"

layout(set = 1, binding = 1) uniform sampler2D picture;

const float knee = 0.75;

void main() {
  vec4 light = texture(picture, uv_step.xy);
  vec3 c = bounded(light.rgb * frame.exposure);
  if (maps_tones) {
    vec3 lowered = min(c, 1.0 - (1.0 - knee) * (1.0 - knee) / (max(c, knee) + 1.0 - 2.0 * knee));
    float peak = max(max(c.r, c.g), max(c.b, knee));
    float top = max(max(lowered.r, lowered.g), max(lowered.b, knee));
    c = mix(vec3(top), mix(c * (top / peak), lowered, 0.6), 1.0 / (0.06 * (peak - top) + 1.0));
  }
  // Opacity is multiplied in after the curve. Light that adds to what is behind has none.
  float opacity = clamp(light.a, 0.0, 1.0);
  c = min(c, 1.0);
  float share = max(max(max(c.r, c.g), max(c.b, 1e-6)), opacity);
  share = mix(1.0, share, min(opacity / share, 1.0));
  c /= share;
  color = vec4(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))) * share,
               opacity);
}
