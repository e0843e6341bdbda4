// A mesh's material at this pixel. Colours are multiplied as they are, in sRGB.

#define VARYING in
#include "material.glsl"

layout(set = 1, binding = 1) uniform sampler2D color_map;
layout(set = 1, binding = 2) uniform sampler2D normal_map;
layout(set = 1, binding = 3) uniform sampler2D metallic_roughness_map;
layout(set = 1, binding = 4) uniform sampler2D emission_map;

struct Texel {
  vec4 color;
  vec3 normal;
  vec3 light;
  float metallic;
  float roughness;
};

Texel material_texel() {
  vec2 uv = vec2(toward_u.w, normal_v.w);
  Texel t = Texel(tint, unit(normal_v.xyz), material.emission.rgb, material.metallic, material.roughness);
  if (has_color_map) t.color *= texture(color_map, uv);
  if (has_normal_map) {
    vec3 bump = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(material.bumpiness, material.bumpiness, 1.0);
    vec3 along = unit(tangent.xyz - t.normal * dot(t.normal, tangent.xyz));
    t.normal = unit(along * bump.x + cross(t.normal, along) * (tangent.w * bump.y) + t.normal * bump.z);
  }
  if (has_metallic_roughness_map) {
    vec4 mapped = texture(metallic_roughness_map, uv);
    t.metallic *= mapped.b;
    t.roughness *= mapped.g;
  }
  if (has_emission_map) t.light *= texture(emission_map, uv).rgb;
  if (has_cutout && t.color.a < material.cutout) discard;
  t.light = to_linear(t.light) * material.emission.w;
  if (!gl_FrontFacing) t.normal = -t.normal;
  if (is_unlit) {
    // A black metal gives back no light.
    t.light += to_linear(t.color.rgb);
    t.color.rgb = vec3(0.0);
    t.metallic = 1.0;
  }
  return t;
}
