#include "formats/splat/packed.h"

#include <numbers>

#include "formats/splat/bits.h"
#include "gltf/splats.h"

namespace marrow {
namespace {

constexpr size_t kRowSize = 32;
constexpr size_t kSpzHeaderSize = 16;
constexpr float kSpzColourScale = 0.15f;

Vec3 halvesAt(std::string_view bytes, size_t offset) {
  Vec3 values;
  for (size_t axis = 0; axis < 3; ++axis) {
    values[axis] =
        static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(valueAt<uint16_t>(bytes, offset + 2 * axis)));
  }
  return values;
}

// Signed, of 24 bits each.
Vec3 fixedAt(std::string_view bytes, size_t offset) {
  Vec3 values;
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t at = offset + 3 * axis;
    values[axis] = static_cast<float>(valueAt<uint16_t>(bytes, at) + 65536 * valueAt<int8_t>(bytes, at + 2));
  }
  return values;
}

// From the top: two bits say which component is left out, and each other has a sign and nine bits.
Eigen::Vector4f smallestThree(uint32_t word) {
  Vec3 others;
  for (uint32_t other = 0; other < 3; ++other) {
    const uint32_t bits = word >> (20 - 10 * other);
    const float size = static_cast<float>(bits & 511U) / (511 * std::numbers::sqrt2_v<float>);
    others[other] = (bits & 512U) == 0 ? size : -size;
  }
  return withLargest(others, word >> 30U);
}

}  // namespace

Splats readSplatRows(std::string_view file) {
  kSplatLimit.check(file.size() / kRowSize);
  if (file.size() % kRowSize != 0) throw damaged("it is cut short in the middle of a splat");
  Splats splats(file.size() / kRowSize, 1);
  size_t strange = 0;
  for (size_t splat = 0; splat < splats.size(); ++splat) {
    const std::string_view row = file.substr(splat * kRowSize, kRowSize);
    const auto floats = valueAt<std::array<float, 6>>(row, 0);
    splats.centres[splat] = Vec3(floats.data());
    splats.scales[splat] = Vec3(&floats[3]);
    splats.harmonics[0][splat] = toBaseHarmonic(bytesAt(row, 24) / 255);
    splats.opacities[splat] = valueAt<uint8_t>(row, 27) / 255.0f;
    Eigen::Vector4f& rotation = splats.rotations[splat];
    rotation << bytesAt(row, 29), valueAt<uint8_t>(row, 28);
    rotation = rotation.array() / 128 - 1;
    if (splats.scales[splat].minCoeff() < 0 || std::abs(rotation.norm() - 1) > 0.1f) ++strange;
  }
  // With no signature, only its numbers can say that it is something else.
  if (2 * strange > splats.size()) throw damaged("its content is not rows of splats");
  return splats;
}

Splats readSpz(std::string_view unpacked) {
  const auto take = [&](uint64_t size) {
    if (size > unpacked.size()) throw damaged("it is cut short");
    const std::string_view taken = unpacked.substr(0, size);
    unpacked.remove_prefix(size);
    return taken;
  };
  const std::string_view header = take(kSpzHeaderSize);
  const auto version = valueAt<uint32_t>(header, 4);
  const uint64_t count = valueAt<uint32_t>(header, 8);
  const size_t rest = harmonicCount(valueAt<uint8_t>(header, 12)) - 1;
  const float unit = std::ldexp(1.0f, -valueAt<uint8_t>(header, 13));
  kSplatLimit.check(count);
  const std::string_view centres = take(count * (version == 1 ? 6 : 9));
  const std::string_view opacities = take(count);
  const std::string_view colours = take(count * 3);
  const std::string_view scales = take(count * 3);
  const std::string_view rotations = take(count * (version < 3 ? 3 : 4));
  const std::string_view harmonics = take(count * 3 * rest);

  Splats splats(count, 1 + rest);
  for (size_t splat = 0; splat < count; ++splat) {
    splats.centres[splat] =
        version == 1 ? halvesAt(centres, 6 * splat) : Vec3(unit * fixedAt(centres, 9 * splat));
    splats.opacities[splat] = valueAt<uint8_t>(opacities, splat) / 255.0f;
    splats.harmonics[0][splat] = (bytesAt(colours, 3 * splat).array() / 255 - 0.5f) / kSpzColourScale;
    splats.scales[splat] = (bytesAt(scales, 3 * splat).array() / 16 - 10).exp();
    splats.rotations[splat] = version < 3 ? withLargest(bytesAt(rotations, 3 * splat).array() / 127.5f - 1, 3)
                                          : smallestThree(valueAt<uint32_t>(rotations, 4 * splat));
    for (size_t harmonic = 0; harmonic < rest; ++harmonic)
      splats.harmonics[harmonic + 1][splat] =
          bytesAt(harmonics, 3 * (splat * rest + harmonic)).array() / 128 - 1;
  }
  return splats;
}

}  // namespace marrow
