#version 450
#extension GL_GOOGLE_include_directive : require
// Leaves a mesh's holes out of its shadow.
#include "frame.glsl"
#include "texel.glsl"

void main() { material_texel(); }
