#version 450
// The rectangle that a lamp can light, at the farthest depth that it reaches.

layout(location = 0) in mat3x4 lamp_rows;
layout(location = 3) in vec4 corners;
layout(location = 4) in float depth;

layout(location = 0) flat out mat3x4 lamp;

void main() {
  lamp = lamp_rows;
  gl_Position = vec4(mix(corners.xy, corners.zw, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1)), depth, 1.0);
}
