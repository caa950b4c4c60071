// Table-driven CRCs: a table in constant memory, one of 16-bit entries, and constant pointers to strings.
#include "prelude.h"

template <class T, int Bits> struct Table {
  T entry[1 << Bits] = {};
  constexpr explicit Table(T polynomial) {
    for (int index = 0; index < 1 << Bits; index++) {
      T remainder = index;
      for (int bit = 0; bit < Bits; bit++) remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
      entry[index] = remainder;
    }
  }
};

CONSTANT Table<u32, 8> by_byte(0xedb88320);
static constexpr CONSTANT Table<u16, 4> by_nibble(0xa001);
static CONSTANT const char *const suffixes[] = {"", "wave", "123456789", "gr\xc3\xbc\xc3\x9f \"dich\"\n"};

static DEVICE u32 crc32(u32 crc, u8 byte) { return by_byte.entry[u8(crc ^ byte)] ^ crc >> 8; }

ENTRY void crc_table(u32 *long_crcs, u16 *short_crcs, const u8 *text, u32 header) {
  u32 i = grid_item(), crc = ~0u;
  u16 small = 0;
  for (u32 k = 0; k < header; k++) crc = crc32(crc, text[k]);
  for (u32 k = i; k < i + i % 7; k++) {
    crc = crc32(crc, text[k]);
    small ^= text[k];
    for (int half = 0; half < 2; half++) small = by_nibble.entry[small & 15] ^ small >> 4;
  }
  for (const char *c = suffixes[i % 4]; *c; c++) crc = crc32(crc, *c);
  long_crcs[i] = ~crc;
  short_crcs[i] = small;
}
