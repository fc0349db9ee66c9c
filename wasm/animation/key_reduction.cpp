#include "animation/key_reduction.h"

#include <algorithm>

namespace marrow {
namespace {

using Eigen::Quaternionf;

// Pieces start no longer, so that the work grows only as the track does.
constexpr size_t kLongestPiece = 512;

Quaternionf blend(const Quaternionf& from, const Quaternionf& to, float share) {
  return from.slerp(share, to).normalized();
}

Vec3 blend(const Vec3& from, const Vec3& to, float share) {
  return from + share * (to - from);
}

// An arc cosine would lose small angles.
float gapOf(const Quaternionf& one, const Quaternionf& other) {
  return 2 * std::min((one.coeffs() - other.coeffs()).norm(), (one.coeffs() + other.coeffs()).norm());
}

float gapOf(const Vec3& one, const Vec3& other) {
  return (one - other).norm();
}

template <class Value>
Value between(std::span<const float> times, std::span<const Value> track, size_t from, size_t to,
              size_t key) {
  return blend(track[from], track[to], (times[key] - times[from]) / (times[to] - times[from]));
}

template <class Value>
std::vector<size_t> reduce(std::span<const float> times, std::span<const Value> track, float error) {
  std::vector<size_t> keys{0};
  if (std::ranges::all_of(track, [&](const Value& value) { return gapOf(value, track[0]) <= error; }))
    return keys;
  std::vector<size_t> ends;
  while (keys.back() + 1 < track.size()) {
    const size_t from = keys.back();
    if (ends.empty()) ends.push_back(std::min(from + kLongestPiece, track.size() - 1));
    std::pair<float, size_t> worst{error, 0};
    for (size_t key = from + 1; key < ends.back(); ++key)
      worst = std::max(worst, {gapOf(between(times, track, from, ends.back(), key), track[key]), key});
    if (worst.second > 0) {
      ends.push_back(worst.second);
    } else {
      keys.push_back(ends.back());
      ends.pop_back();
    }
  }
  return keys;
}

}  // namespace

std::vector<size_t> findNeededKeys(std::span<const float> times, std::span<const Quaternionf> track,
                                   float error) {
  return reduce(times, track, error);
}

std::vector<size_t> findNeededKeys(std::span<const float> times, std::span<const Vec3> track, float error) {
  return reduce(times, track, error);
}

void straighten(std::span<const float> times, Rotations& track, float error) {
  const std::vector<size_t> keys = findNeededKeys(times, track, error);
  if (keys.size() == 1) std::fill(track.begin() + 1, track.end(), track[0]);
  for (size_t piece = 1; piece < keys.size(); ++piece) {
    for (size_t key = keys[piece - 1] + 1; key < keys[piece]; ++key)
      track[key] = between<Quaternionf>(times, track, keys[piece - 1], keys[piece], key);
  }
}

}  // namespace marrow
