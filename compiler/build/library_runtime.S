// Copies the objects of embed/ into `toco`, one after the other.
        .section .rodata
        .globl toco_library_x64, toco_library_arm64, toco_library_end
        .hidden toco_library_x64, toco_library_arm64, toco_library_end
toco_library_x64:
        .incbin "x86_64-linux-gnu.o"
toco_library_arm64:
#if HAS_AARCH64
        .incbin "aarch64-linux-gnu.o"
#endif
toco_library_end:

        .section .note.GNU-stack, "", @progbits
