/* A module of its own, which puts back together the streams into which tools/embed-wasm.mjs cuts the engine's module.
 * The same loop in JS runs once, before any compiler has warmed to it, and takes several times as long. */
#include <stdint.h>
#include <string.h>

/* Stream 0 holds the opcodes, stream 1 the operands that are one byte long, and stream 2 those that are two. */
typedef struct Packed {
  uint32_t lengths[3];
  uint8_t operandBytes[256]; /* By opcode. */
  uint8_t streams[];
} Packed;

/* Branches would be mispredicted half the time, so two bytes are always copied, and those not wanted are overwritten.
 */
void nbwInterleave(const Packed *packed, uint8_t *bytes) {
  const uint8_t *opcode = packed->streams, *end = opcode + packed->lengths[0];
  const uint8_t *singles = end, *doubles = singles + packed->lengths[1];
  for (; opcode < end; opcode++) {
    uint32_t count = packed->operandBytes[*opcode];
    *bytes = *opcode;
    memcpy(bytes + 1, count & 1U ? singles : doubles, 2);
    bytes += 1 + count;
    singles += count & 1U;
    doubles += count & 2U;
  }
}
