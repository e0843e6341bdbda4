/* Checks the promises of the header, with two libraries in one host. It prints the hash after 30 ticks. */
#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lander.h"
#include "tally.h"

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "api.c:%d: not so: %s\n", __LINE__, #condition), exit(1)))
#define SAYS(instance, words) CHECK(strstr(tally_message(instance), words) != NULL)

static tally_instance *make(tally_options options) {
  const char *error = NULL;
  tally_instance *tally = tally_create(TALLY_INTERFACE, &options, &error);
  CHECK(tally != NULL && *error == 0);
  return tally;
}

static void add(tally_instance *tally, int32_t amount) {
  tally_outputs out;
  CHECK(tally_step(tally, &(tally_inputs){.add = {true, amount}}, &out) == TALLY_OK);
}

typedef struct {
  int32_t amount;
  uint64_t hash;
} run;

static void *run_alone(void *argument) {
  run *each = argument;
  tally_instance *tally = make((tally_options){.threads = 2});
  while (tally_tick(tally) < 30) {
    add(tally, each->amount);
    CHECK(tally_load(tally, "junk", 4) == TALLY_REFUSED);
  }
  each->hash = tally_hash(tally);
  tally_destroy(tally);
  return NULL;
}

static uint64_t instances_share_nothing(void) {
  run alone[2] = {{1, 0}, {2, 0}}, together[2] = {{1, 0}, {2, 0}};
  pthread_t threads[2];
  tally_instance *tallies[2] = {make((tally_options){0}), make((tally_options){0})};
  lander_instance *lander = lander_create(LANDER_INTERFACE, NULL, NULL);
  for (int k = 0; k < 2; ++k) run_alone(&alone[k]);
  CHECK(alone[0].hash != alone[1].hash);
  for (int k = 0; k < 2; ++k) CHECK(pthread_create(&threads[k], NULL, run_alone, &together[k]) == 0);
  for (int k = 0; k < 60; ++k) {
    add(tallies[k % 2], alone[k % 2].amount);
    CHECK(lander_step(lander, NULL, NULL) == LANDER_OK);
  }
  for (int k = 0; k < 2; ++k) {
    CHECK(pthread_join(threads[k], NULL) == 0);
    CHECK(together[k].hash == alone[k].hash && tally_hash(tallies[k]) == alone[k].hash);
    tally_destroy(tallies[k]);
  }
  CHECK(lander_tick(lander) == 60);
  lander_destroy(lander);
  return alone[0].hash;
}

static void the_hosts_rounding_stays_its_own(uint64_t hash) {
  volatile float three = 3, before;
  run each = {1, 0};
  CHECK(fesetround(FE_DOWNWARD) == 0);
  before = 1 / three;
  run_alone(&each);
  CHECK(each.hash == hash && 1 / three == before);
  CHECK(fesetround(FE_TONEAREST) == 0);
}

static void create_names_what_is_wrong(void) {
  const char *error = NULL;
  CHECK(tally_create(LANDER_INTERFACE, NULL, &error) == NULL && strstr(error, "header"));
  CHECK(tally_create(NULL, NULL, NULL) == NULL);
  CHECK(!tally_create(TALLY_INTERFACE, &(tally_options){.threads = -1}, &error) && strstr(error, "threads"));
  CHECK(!tally_create(TALLY_INTERFACE, &(tally_options){.tick_rate = 1001}, &error) && strstr(error, "tick_rate"));
  CHECK(!tally_create(TALLY_INTERFACE, &(tally_options){.vector_bits = 64}, &error) && strstr(error, "vector_bits"));
  CHECK(tally_step(NULL, NULL, NULL) == TALLY_REFUSED && tally_hash(NULL) == 0);
  SAYS(NULL, "NULL");
  tally_destroy(NULL);
}

static void outputs_can_be_chosen_and_fed_back(void) {
  tally_instance *tally = make((tally_options){.tick_rate = 4});
  tally_inputs in = {.numbers = {true, {(int32_t[]){1, 2, 3}, 3}}};
  tally_outputs out;
  CHECK(tally_want(tally, "names", false) == TALLY_OK && tally_want(tally, "nam", false) == TALLY_REFUSED);
  SAYS(tally, "no output `nam`");
  for (int k = 0; k < 3; ++k) {
    CHECK(tally_step(tally, &in, &out) == TALLY_OK && *tally_message(tally) == 0);
    in.numbers.value = out.doubled.value;
  }
  CHECK(out.doubled.value.count == 3 && out.doubled.value.items[2] == 24 && out.dt.value == 0.25f);
  CHECK(!out.names.present && out.names.value.items == NULL);
  CHECK(tally_want(tally, "names", true) == TALLY_OK && tally_step(tally, NULL, NULL) == TALLY_OK);
  CHECK(tally_step(tally, NULL, &out) == TALLY_OK && strcmp(out.names.value.items[2].bytes, "tick 3") == 0);
  tally_destroy(tally);
}

static void a_bad_input_changes_nothing(void) {
  tally_instance *tally = make((tally_options){.memory_limit = 4 << 20});
  tally_orders_item orders[2] = {{{tally_Order_say, {{"hi", 2}}}}, {{2, {{NULL, 1}}}}};
  tally_inputs in = {.add = {true, 5}, .orders = {true, {orders, 2}}};
  tally_outputs out;
  CHECK(tally_step(tally, &in, &out) == TALLY_REFUSED);
  SAYS(tally, "the input `orders[1].order` has the case 2, but those of Order are 0 to 1");
  orders[1].order.tag = tally_Order_say;
  CHECK(tally_step(tally, &in, &out) == TALLY_REFUSED);
  SAYS(tally, "the input `orders[1].order.say` is not empty, but its pointer is NULL");
  in.orders.value.count = (size_t)-1;
  CHECK(tally_step(tally, &in, &out) == TALLY_REFUSED);
  SAYS(tally, "past the limit of 2147483647");
  in.orders.value.count = 1;
  in.numbers.present = true;
  in.numbers.value = (tally_i32_array){calloc(2 << 20, 4), 2 << 20};
  CHECK(tally_step(tally, &in, &out) == TALLY_REFUSED);
  SAYS(tally, "in the input `numbers`");
  free((void *)in.numbers.value.items);
  CHECK(tally_tick(tally) == 0 && tally_step(tally, NULL, &out) == TALLY_OK);
  CHECK(tally_step(tally, NULL, &out) == TALLY_OK && out.total.value == 0 && out.count.value == 0);
  tally_destroy(tally);
}

static void a_save_brings_a_lost_run_back(void) {
  tally_instance *tally = make((tally_options){.memory_limit = 4 << 20});
  lander_instance *lander = lander_create(LANDER_INTERFACE, NULL, NULL);
  const void *bytes, *other;
  size_t size, other_size;
  tally_outputs out;
  add(tally, 3);
  const uint64_t hash = tally_hash(tally);
  CHECK(tally_save(tally, &bytes, &size) == TALLY_OK);
  CHECK(lander_step(lander, NULL, NULL) == LANDER_OK && lander_save(lander, &other, &other_size) == LANDER_OK);
  CHECK(tally_load(tally, other, other_size) == TALLY_REFUSED);
  SAYS(tally, "another program");
  CHECK(tally_load(tally, bytes, size - 1) == TALLY_REFUSED && tally_hash(tally) == hash);
  SAYS(tally, "cut short");

  CHECK(tally_step(tally, &(tally_inputs){.room = {true, 9 << 20}}, &out) == TALLY_LOST && !out.total.present);
  SAYS(tally, "tally.toco:");
  SAYS(tally, "raise it with the option `memory_limit`");
  CHECK(tally_step(tally, NULL, NULL) == TALLY_LOST && tally_hash(tally) == 0);
  CHECK(tally_save(tally, &other, &other_size) == TALLY_LOST && tally_load(tally, "", 0) == TALLY_LOST);
  CHECK(tally_load(tally, bytes, size) == TALLY_OK && tally_hash(tally) == hash && tally_tick(tally) == 1);

  CHECK(tally_step(tally, &(tally_inputs){.room = {true, 100000}}, &out) == TALLY_LOST && !out.total.present);
  SAYS(tally, "as C structs");
  CHECK(tally_load(tally, bytes, size) == TALLY_OK);
  CHECK(tally_step(tally, NULL, &out) == TALLY_OK && out.total.value == 3);
  lander_destroy(lander);
  tally_destroy(tally);
}

int main(void) {
  const uint64_t hash = instances_share_nothing();
  the_hosts_rounding_stays_its_own(hash);
  create_names_what_is_wrong();
  outputs_can_be_chosen_and_fed_back();
  a_bad_input_changes_nothing();
  a_save_brings_a_lost_run_back();
  printf("%016" PRIx64 "\n", hash);
  return 0;
}
