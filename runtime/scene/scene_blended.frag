#version 450
#extension GL_GOOGLE_include_directive : require
// Lights a transparent mesh. What it mirrors does not fade with its opacity, as with glass, until it is
// nearly gone.
#include "frame.glsl"
#include "lighting.glsl"
#include "sunlight.glsl"
#include "texel.glsl"

layout(location = 0) out vec4 color;

void main() {
  Texel t = material_texel();
  float opacity = t.color.a;
  vec3 light = t.light * opacity;
  if (!is_unlit) {
    Surface s = surface_of(relative, t.normal, t.color.rgb, t.metallic, t.roughness);
    float gloss = mix(min(opacity * 5.0, 1.0), opacity, t.metallic);
    s.diffuse *= opacity;
    s.specular *= gloss;
    s.grazing *= gloss;
    light += daylight(s);
    if (has_lamps) {
      for (int k = 0; k < frame.lamp_count; ++k) light += lamp_light(s, frame.lamps[k]);
    }
  }
  color = vec4(mix(frame.fog_color * opacity, bounded(light), clearness(relative)), opacity);
}
