/* Goes on from the snapshot that is its argument, and prints what it sees. */
#include <inttypes.h>
#include <stdio.h>

#include "game.h"

int main(int count, char **words) {
  static unsigned char saved[1 << 16];
  FILE *file = count == 2 ? fopen(words[1], "rb") : NULL;
  if (file == NULL) return 2;
  const size_t size = fread(saved, 1, sizeof saved, file);
  fclose(file);

  const game_options options = {.memory_limit = 1 << 24, .threads = 2, .tick_rate = 60, .vector_bits = 128};
  game_instance *game = game_create(GAME_INTERFACE, &options, NULL);
  if (game == NULL || game_load(game, saved, size) != GAME_OK) return 1;
  if (game_want(game, "screen", false) != GAME_OK || game_want(game, "none", false) != GAME_REFUSED) return 1;

  game_outputs out;
  while (game_tick(game) < 60) {
    game_inputs in = {0};
    in.order.present = game_tick(game) == 35;
    in.order.value = (game_Order){.tag = game_Order_release, .as.release = 5};
    if (game_step(game, &in, &out) != GAME_OK) return puts(game_message(game)), 1;
  }
  printf("%d moths, led by %s; hash %016" PRIx64 "\n", out.count.value, out.first.value.bytes, game_hash(game));

  const void *bytes = NULL;
  size_t length = 0;
  if (game_save(game, &bytes, &length) != GAME_OK || length == 0) return 1;
  game_destroy(game);
  return 0;
}
