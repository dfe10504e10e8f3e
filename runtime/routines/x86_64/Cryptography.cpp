// Checksums, ciphers and digests, by the processor's own instructions for them.
#include "runtime/routines/Routines.h"

#include <array>
#include <cpuid.h>
#include <immintrin.h>

namespace jaot::routines {
namespace {

using Block = __m128i;
using Wide = unsigned __int128;
constexpr int32_t kBlockBytes = sizeof(Block);

Block load(const void* at) { return _mm_loadu_si128(static_cast<const Block*>(at)); }
void store(void* at, Block block) { _mm_storeu_si128(static_cast<Block*>(at), block); }

[[gnu::target("ssse3")]] Block loadBigEndianInts(const void* at) {
  return _mm_shuffle_epi8(load(at), _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3));
}

// In a CRC's polynomials the lowest bit has the highest power.

constexpr uint32_t timesX(uint32_t polynomial, unsigned power) {
  constexpr uint32_t kCrc32Polynomial = 0xedb8'8320;
  for (; power > 0; --power) polynomial = polynomial >> 1 ^ (polynomial & 1 ? kCrc32Polynomial : 0);
  return polynomial;
}

uint32_t crcByBytes(uint32_t crc, Bytes bytes) {
  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) table[byte] = timesX(byte, 8);
    return table;
  }();
  for (uint8_t byte : bytes) crc = crc >> 8 ^ kTable[(crc ^ byte) & 0xff];
  return crc;
}

/// Gives a block that has the same remainder as this one would have if it were followed by `Blocks` zero blocks.
template <unsigned Blocks> [[gnu::target("pclmul")]] Block foldOver(Block block) {
  constexpr uint32_t kOne = 1U << 31;
  constexpr int64_t kForFirstHalf = timesX(kOne, 128 * Blocks + 31), kForSecondHalf = timesX(kOne, 128 * Blocks - 33);
  Block factors = _mm_set_epi64x(kForSecondHalf, kForFirstHalf);
  return _mm_clmulepi64_si128(block, factors, 0x00) ^ _mm_clmulepi64_si128(block, factors, 0x11);
}

[[gnu::target("pclmul")]] uint32_t crcByFolding(uint32_t crc, Bytes bytes) {
  constexpr unsigned kLanes = 4;
  constexpr size_t kStride = size_t{kLanes} * kBlockBytes;
  if (bytes.size() < kStride) return crcByBytes(crc, bytes);
  auto next = [&] { return load(std::exchange(bytes, bytes.subspan(kBlockBytes)).data()); };
  Block lanes[kLanes] = {next() ^ _mm_cvtsi32_si128(static_cast<int>(crc)), next(), next(), next()};
  while (bytes.size() >= kStride)
    for (Block& lane : lanes) lane = foldOver<kLanes>(lane) ^ next();
  Block sum = foldOver<3>(lanes[0]) ^ foldOver<2>(lanes[1]) ^ foldOver<1>(lanes[2]) ^ lanes[3];
  while (bytes.size() >= kBlockBytes) sum = foldOver<1>(sum) ^ next();
  return crcByBytes(crcByBytes(0, std::bit_cast<std::array<uint8_t, kBlockBytes>>(sum)), bytes);
}

[[gnu::target("sse4.2")]] uint32_t crc32c(uint64_t crc, Bytes bytes) {
  for (uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    crc = _mm_crc32_u64(crc, word);
  }
  for (uint8_t byte : bytes) crc = _mm_crc32_u8(crc, byte);
  return crc;
}

/// The library's keys for decrypting start with that of the last round.
template <bool Decrypts> [[gnu::target("aes,ssse3")]] Block applyRounds(Block block, std::span<const int32_t> keys) {
  const int32_t *key = keys.data() + (Decrypts ? 4 : 0), *last = Decrypts ? keys.data() : &keys.back() - 3;
  block ^= loadBigEndianInts(key);
  for (size_t round = 2; round < keys.size() / 4; ++round) {
    Block roundKey = loadBigEndianInts(key += 4);
    block = Decrypts ? _mm_aesdec_si128(block, roundKey) : _mm_aesenc_si128(block, roundKey);
  }
  return Decrypts ? _mm_aesdeclast_si128(block, loadBigEndianInts(last))
                  : _mm_aesenclast_si128(block, loadBigEndianInts(last));
}

template <bool Decrypts> int32_t aes(Ref keys, Ref source, int32_t sourceStart, Ref target, int32_t targetStart) {
  constexpr int32_t kFewestKeyInts = 44;
  auto *from = rangeOf<uint8_t>(source, sourceStart, kBlockBytes),
       *to = rangeOf<uint8_t>(target, targetStart, kBlockBytes);
  if (!from || !to || !rangeOf<int32_t>(keys, 0, kFewestKeyInts) || !__builtin_cpu_supports("aes")) return kDeclined;
  store(to, applyRounds<Decrypts>(load(from), static_cast<Array*>(keys.get())->elements<int32_t>()));
  return 0;
}

/// The product in GCM's field, where the highest bit has the lowest power and x^128 is x^7 + x^2 + x + 1.
[[gnu::target("pclmul")]] Wide multiplyInField(Wide left, Wide right) {
  auto first = std::bit_cast<Block>(left), second = std::bit_cast<Block>(right);
  auto middle =
      std::bit_cast<Wide>(_mm_clmulepi64_si128(first, second, 0x01) ^ _mm_clmulepi64_si128(first, second, 0x10));
  Wide low = std::bit_cast<Wide>(_mm_clmulepi64_si128(first, second, 0x00)) ^ middle << 64;
  Wide high = std::bit_cast<Wide>(_mm_clmulepi64_si128(first, second, 0x11)) ^ middle >> 64;
  Wide kept = high << 1 | low >> 127, excess = low << 1;
  excess ^= excess << 127 ^ excess << 126 ^ excess << 121;
  return kept ^ excess ^ excess >> 1 ^ excess >> 2 ^ excess >> 7;
}

/// FIPS 180-4 §4.2.2: the first 32 bits after the point, of the cube roots of the first primes.
constexpr auto kShaConstants = [] {
  std::array<uint32_t, 64> constants{};
  unsigned candidate = 1;
  for (uint32_t& constant : constants) {
    for (bool isPrime = false; !isPrime;) {
      isPrime = true;
      ++candidate;
      for (unsigned divisor = 2; divisor * divisor <= candidate; ++divisor) isPrime &= candidate % divisor != 0;
    }
    Wide root = 0;
    for (Wide bit = Wide{1} << 35; bit; bit >>= 1)
      if ((root + bit) * (root + bit) * (root + bit) <= Wide{candidate} << 96) root += bit;
    constant = static_cast<uint32_t>(root);
  }
  return constants;
}();

[[gnu::target("sha,sse4.1")]] void sha256(int32_t* state, const uint8_t* bytes) {
  // The instructions hold the eight words a to h in this order.
  const Block firstBefore = _mm_set_epi32(state[0], state[1], state[4], state[5]);
  const Block secondBefore = _mm_set_epi32(state[2], state[3], state[6], state[7]);
  Block first = firstBefore, second = secondBefore, schedule[4];
#pragma clang loop unroll(full)
  for (size_t group = 0; group < kShaConstants.size() / 4; ++group) {
    Block& words = schedule[group % 4];
    if (group < 4) {
      words = loadBigEndianInts(bytes + group * kBlockBytes);
    } else {
      Block latest = schedule[(group + 3) % 4], sevenBack = _mm_alignr_epi8(latest, schedule[(group + 2) % 4], 4);
      words = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(words, schedule[(group + 1) % 4]), sevenBack),
                                   latest);
    }
    Block input = _mm_add_epi32(words, load(&kShaConstants[4 * group]));
    second = _mm_sha256rnds2_epu32(second, first, input);
    first = _mm_sha256rnds2_epu32(first, second, _mm_unpackhi_epi64(input, input));
  }
  first = _mm_add_epi32(first, firstBefore);
  second = _mm_add_epi32(second, secondBefore);
  constexpr int kReversed = 0x1b;
  store(state, _mm_shuffle_epi32(_mm_unpackhi_epi64(second, first), kReversed));
  store(state + 4, _mm_shuffle_epi32(_mm_unpacklo_epi64(second, first), kReversed));
}

/// __builtin_cpu_supports does not know this feature.
bool hasShaInstructions() {
  unsigned unused = 0, features = 0;
  return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) && features & bit_SHA;
}

} // namespace

int32_t updateCrc32(int32_t crc, Ref bytes, int32_t start, int32_t count) {
  auto* range = rangeOf<uint8_t>(bytes, start, count);
  if (!range || !__builtin_cpu_supports("pclmul")) return kDeclined;
  return static_cast<int32_t>(~crcByFolding(~crc, Bytes(range, count)));
}

int32_t updateCrc32ByByte(int32_t crc, int32_t byte) {
  auto low = static_cast<uint8_t>(byte);
  return static_cast<int32_t>(~crcByBytes(~crc, {&low, 1}));
}

int32_t updateCrc32c(int32_t crc, Ref bytes, int32_t start, int32_t end) {
  auto* range = rangeOf<uint8_t>(bytes, start, int64_t{end} - start);
  if (!range || !__builtin_cpu_supports("sse4.2")) return kDeclined;
  return static_cast<int32_t>(crc32c(static_cast<uint32_t>(crc), Bytes(range, end - start)));
}

int32_t encryptAes(Ref keys, Ref source, int32_t sourceStart, Ref target, int32_t targetStart) {
  return aes<false>(keys, source, sourceStart, target, targetStart);
}

int32_t decryptAes(Ref keys, Ref source, int32_t sourceStart, Ref target, int32_t targetStart) {
  return aes<true>(keys, source, sourceStart, target, targetStart);
}

int32_t updateGhash(Ref bytes, int32_t start, int32_t blocks, Ref state, Ref key) {
  const auto* next = rangeOf<uint8_t>(bytes, start, int64_t{blocks} * kBlockBytes);
  auto *sum = rangeOf<uint64_t>(state, 0, 2), *factor = rangeOf<uint64_t>(key, 0, 2);
  if (!next || !sum || !factor || !__builtin_cpu_supports("pclmul")) return kDeclined;
  auto join = [](uint64_t high, uint64_t low) { return Wide{high} << 64 | low; };
  Wide hash = join(sum[0], sum[1]);
  for (uint64_t halves[2]; blocks-- > 0; next += kBlockBytes) {
    std::memcpy(halves, next, sizeof halves);
    hash = multiplyInField(hash ^ join(__builtin_bswap64(halves[0]), __builtin_bswap64(halves[1])),
                           join(factor[0], factor[1]));
  }
  sum[0] = hash >> 64;
  sum[1] = hash;
  return 0;
}

int32_t compressSha256(Ref state, Ref bytes, int32_t start) {
  static const bool isAvailable = hasShaInstructions();
  auto* words = rangeOf<int32_t>(state, 0, 8);
  auto* block = rangeOf<uint8_t>(bytes, start, int64_t{4} * kBlockBytes);
  if (!isAvailable || !words || !block) return kDeclined;
  sha256(words, block);
  return 0;
}

} // namespace jaot::routines
