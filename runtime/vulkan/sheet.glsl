// `SheetHeader` of draw_list.h, and its frames. Declare `words` first.

layout(set = 0, binding = 0, std140) uniform Sheet {
  vec4 steps;
  vec2 origin;
  vec2 anchor;
  ivec2 cell;
  int margin;
  int gap;
  int columns;
  uint first_region;
  int frames;
  uint stands_in;
  uint tint;
  uint spacing;
  uint sheet_fill;
};

// The part of the texture that a frame shows, and its size. The sheet must have the frame.
vec4 part_of(int frame, out vec2 size) {
  ivec2 corner;
  if (columns > 0) {
    int row = frame / columns;
    corner = margin + ivec2(frame - row * columns, row) * (cell + gap);
    size = vec2(cell);
  } else {
    uint at = first_region + 4u * uint(frame);
    corner = ivec2(words[at], words[at + 1u]);
    size = vec2(ivec2(words[at + 2u], words[at + 3u]));
  }
  return stands_in != 0u ? vec4(0.0, 0.0, texture_size) : vec4(corner, vec2(corner) + size);
}
