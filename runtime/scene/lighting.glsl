// Cook-Torrance shading. Light is scaled so that a white surface that faces a light of 1 gives 1.

struct Surface {
  vec3 position;
  vec3 normal;
  vec3 view;
  float facing;
  vec3 diffuse;
  vec3 specular;  // Head on,
  float grazing;  // and edge on.
  float roughness;
};

Surface surface_of(vec3 position, vec3 normal, vec3 color, float metallic, float roughness) {
  vec3 albedo = to_linear(color);
  vec3 specular = mix(vec3(0.04), albedo, metallic);
  vec3 view = unit(toward_camera(position));
  return Surface(position, normal, view, clamp(dot(normal, view), 1e-3, 1.0), albedo * (1.0 - metallic),
                 specular, min(dot(specular, vec3(17.0)), 1.0), clamp(roughness, 0.08, 1.0));
}

// GGX, Smith's correlated masking in Hammon's form, and Schlick's Fresnel term.
vec3 reflected(Surface s, vec3 to_light) {
  vec3 halfway = unit(s.view + to_light);
  float lit = max(dot(s.normal, to_light), 0.0);
  float aligned = clamp(dot(s.normal, halfway), 0.0, 1.0);
  float alpha = s.roughness * s.roughness;
  float spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
  float visible = 0.5 / mix(2.0 * lit * s.facing, lit + s.facing, alpha);
  float edge = 1.0 - clamp(dot(s.view, halfway), 0.0, 1.0);
  vec3 fresnel = mix(s.specular, vec3(s.grazing), edge * edge * edge * edge * edge);
  return (s.diffuse + min(spread * spread * visible, 200.0) * fresnel) * lit;
}

vec3 lamp_light(Surface s, Lamp lamp) {
  vec3 offset = lamp.position - s.position;
  float squared = dot(offset, offset);
  bool is_sun = lamp.range == 0.0;
  vec3 to_light = is_sun ? -lamp.direction : unit(offset);
  float part = squared / max(lamp.range * lamp.range, 1e-20);
  float window = clamp(1.0 - part * part, 0.0, 1.0);
  float cone = clamp(dot(-to_light, lamp.direction) * lamp.cone_scale + lamp.cone_offset, 0.0, 1.0);
  return reflected(s, to_light) * lamp.light *
         (is_sun ? 1.0 : window * window * cone * cone / max(squared, 0.01));
}

// The sky in a direction, by its height from -1 to 1.
vec3 sky_color(float height) {
  float low = 1.0 - max(height, 0.0);
  vec3 above = mix(frame.sky_top, frame.sky_horizon, low * low * low * low * low * low);
  return mix(above, frame.sky_ground, smoothstep(0.0, 0.25, -height));
}

// The mean of the sky over the half round such a direction.
vec3 sky_mean(float height) {
  return mix(mix(frame.sky_ground, frame.sky_horizon, 0.15), mix(frame.sky_top, frame.sky_horizon, 0.45),
             height * 0.5 + 0.5);
}

// The mirrored part uses Karis's fit of the split-sum integral.
vec3 sky_light(Surface s) {
  float height = 2.0 * s.facing * s.normal.y - s.view.y;
  vec3 mirrored = mix(sky_color(height), sky_mean(height), smoothstep(0.1, 0.8, s.roughness));
  vec4 r = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
  vec2 share = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * s.facing)) * r.x + r.y) + r.zw;
  return (s.diffuse * sky_mean(s.normal.y) + mirrored * (s.specular * share.x + s.grazing * share.y)) *
         frame.sky_light;
}
