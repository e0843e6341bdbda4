// The light that reaches every surface: the sky's, and the first sun's with its shadows.

// The cascades, side by side.
layout(set = 1, binding = 5) uniform sampler2DShadow shadow_map;

vec2 across_sun(vec3 p) { return vec2(dot(p, frame.sun_axes[0].xyz), dot(p, frame.sun_axes[1].xyz)); }

// From 0 in shadow to 1. The position is lifted off its surface by about a texel, so that it does not shade
// itself.
float sun_share(vec3 position, vec3 normal) {
  vec2 near = across_sun(position) * frame.cascades[0].scale + frame.cascades[0].offset - 0.5;
  bool is_near = frame.shadow_maps < 2.0 || max(abs(near.x), abs(near.y)) < 0.5 - 4.0 * frame.shadow_texel;
  vec2 offset = is_near ? frame.cascades[0].offset : frame.cascades[1].offset;
  float scale = is_near ? frame.cascades[0].scale : frame.cascades[1].scale;
  float texel = is_near ? frame.cascades[0].texel : frame.cascades[1].texel;

  float slant = 1.0 - clamp(dot(normal, frame.to_sun), 0.0, 1.0);
  vec3 lifted = position + (normal * (0.6 + 1.4 * sqrt(slant)) + frame.to_sun) * texel;
  vec2 at = across_sun(lifted) * scale + offset;
  float depth = clamp(dot(vec4(lifted, 1.0), frame.sun_axes[2]), 0.0, 1.0);
  vec2 squeeze = vec2(1.0 / frame.shadow_maps, 1.0);
  vec2 uv = (at + vec2(is_near ? 0.0 : 1.0, 0.0)) * squeeze;
  vec2 d = 0.5 * frame.shadow_texel * squeeze;
  float lit = textureLod(shadow_map, vec3(uv + d, depth), 0.0) +
              textureLod(shadow_map, vec3(uv - d, depth), 0.0) +
              textureLod(shadow_map, vec3(uv + vec2(d.x, -d.y), depth), 0.0) +
              textureLod(shadow_map, vec3(uv - vec2(d.x, -d.y), depth), 0.0);

  bool is_mapped = max(abs(at.x - 0.5), abs(at.y - 0.5)) < 0.5 - frame.shadow_texel;
  float faded = smoothstep(0.8, 1.0, distance_ahead(position) / frame.shadow_reach);
  return is_mapped ? mix(lit * 0.25, 1.0, faded) : 1.0;
}

vec3 daylight(Surface s) {
  vec3 light = sky_light(s);
  if (has_sun)
    light += reflected(s, frame.to_sun) * frame.sun_light.rgb *
             (has_shadows ? sun_share(s.position, s.normal) : 1.0);
  return light;
}
