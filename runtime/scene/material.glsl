// A mesh's material, and what its vertex shader hands on. The first six are those of
// `Shader::Stage::Surface`.

layout(push_constant) uniform Material {
  vec4 color;
  vec4 emission;  // And its strength.
  float metallic;
  float roughness;
  float cutout;
  float bumpiness;
  vec2 tiling;
  uint first_joint;
} material;

layout(location = 0) VARYING vec4 toward_u;
layout(location = 1) VARYING vec4 normal_v;
layout(location = 2) VARYING vec4 tint;
layout(location = 3) VARYING vec4 local_metallic;
layout(location = 4) VARYING vec4 world_roughness;
layout(location = 5) VARYING vec4 emission;
layout(location = 6) VARYING vec3 relative;
layout(location = 7) VARYING vec4 tangent;
