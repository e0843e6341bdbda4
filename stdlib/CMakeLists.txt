# The prelude and std.* are compiled into the binary, so that it needs no files beside it.
toco_embed(toco_stdlib stdlib/embedded.h embedded_modules *.toco)
