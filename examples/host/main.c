/* Flies lander.toco from C. With a file's name, it goes on from the save there, if any, and saves there at the end.
 *
 *   toco build lander.toco --lib
 *   cc main.c liblander.a -lm -lpthread -o lander && ./lander */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lander.h"

static void fail(const char *cause) {
  fprintf(stderr, "error: %s\n", cause);
  exit(1);
}

static void check(const lander_instance *game, lander_status status) {
  if (status != LANDER_OK) fail(lander_message(game));
}

static void load(lander_instance *game, const char *path) {
  static char bytes[1 << 16];
  FILE *file = fopen(path, "rb");
  if (file == NULL) return;
  check(game, lander_load(game, bytes, fread(bytes, 1, sizeof bytes, file)));
  fclose(file);
  printf("going on from tick %" PRId32 "\n", lander_tick(game));
}

static void save(lander_instance *game, const char *path) {
  const void *bytes;
  size_t size;
  check(game, lander_save(game, &bytes, &size));
  FILE *file = fopen(path, "wb");
  if (file == NULL || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) fail("cannot write the save");
}

/* The lower it is, the slower it lets the ship fall. */
static float pilot(lander_Ship ship) { return -ship.speed > 1 + ship.height / 3 ? 1 : 0; }

int main(int argc, char **argv) {
  const char *error;
  lander_instance *game = lander_create(LANDER_INTERFACE, NULL, &error);
  if (game == NULL) fail(error);
  if (argc > 1) load(game, argv[1]);

  lander_inputs in = {0};
  lander_outputs out;
  do {
    check(game, lander_step(game, &in, &out));
    if (out.radio.present) puts(out.radio.value.bytes);
    in.throttle.present = true;
    in.throttle.value = pilot(out.ship.value);
  } while (!out.outcome.present && out.ship.value.height > 0);

  if (out.outcome.present && out.outcome.value.tag == lander_Outcome_landed) {
    printf("landed at %.2f m/s\n", out.outcome.value.as.landed);
  } else if (out.outcome.present) {
    puts("crashed");
  }
  for (size_t i = 0; i < out.trail.value.count; ++i) printf("%.0f ", out.trail.value.items[i]);
  printf("\nhash %016" PRIx64 "\n", lander_hash(game));

  if (argc > 1) save(game, argv[1]);
  lander_destroy(game);
  return 0;
}
