# Copies the player into `toco`, whose pages are not read from the disk until a game is built.
        .section .rodata
        .globl toco_player_object, toco_player_object_end
        .hidden toco_player_object, toco_player_object_end
toco_player_object:
        .incbin "player.o"
toco_player_object_end:

        .section .note.GNU-stack, "", @progbits
