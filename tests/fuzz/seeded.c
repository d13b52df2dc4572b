/* Stands in for libFuzzer where a run must be quick and repeatable: `program COUNT [FIRST_SEED]`. */
#include "input.h"

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1, first = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  for (long seed = first; seed < first + count; seed++) {
    uint8_t bytes[600];
    uint64_t state = (uint64_t)seed * 0x9e3779b97f4a7c15U + 1;
    for (size_t i = 0; i < sizeof bytes; i++) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      bytes[i] = (uint8_t)(state >> 56);
    }
    (void)fprintf(stderr, "seed %ld\r", seed);
    LLVMFuzzerTestOneInput(bytes, sizeof bytes);
  }
  printf("\n%ld inputs held\n", count);
  return 0;
}
