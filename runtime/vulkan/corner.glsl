// The end of a vertex shader that has set `box`. `corner` is -1 or 1 on each axis.
void place_corner(vec2 corner, vec2 axis, vec2 across) {
  float sine = axis.x * across.y - axis.y * across.x;
  to_own = vec4(across.y, -axis.y, -across.x, axis.x) / sine;
  form.z = abs(sine);
  // One pixel more on each side holds the anti-aliased edge.
  vec2 reach = corner * (box.zw + 1.0 / form.z);
  gl_Position = vec4((box.xy + reach.x * axis + reach.y * across) / target_size * 2.0 - 1.0, 0.0, 1.0);
}
