#version 450
#extension GL_GOOGLE_include_directive : require
// Gives a brush's depth, for its shadow.
#include "frame.glsl"
#include "trace.glsl"

void main() { trace(); }
