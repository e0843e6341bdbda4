# The editor's start screen offers these, and `toco new` writes starter.toco.
toco_embed(toco_examples examples/embedded.h embedded_examples
           *.toco *.png *.jpg *.ttf *.wav *.ogg *.flac *.obj *.mtl *.gltf *.glb *.iqm *.iqe *.csv *.json)
