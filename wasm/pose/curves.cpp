#include "pose/curves.h"

namespace marrow {

float curve(float time, std::initializer_list<Knot> knots) {
  const std::span<const Knot> all(knots);
  if (time <= all.front().time) return all.front().value;
  if (time >= all.back().time) return all.back().value;
  const auto slopeAfter = [&](size_t knot) {
    return (all[knot + 1].value - all[knot].value) / (all[knot + 1].time - all[knot].time);
  };
  const auto tangentAt = [&](size_t knot) {
    if (knot == 0 || knot + 1 == all.size()) return 0.0f;
    const float product = slopeAfter(knot - 1) * slopeAfter(knot);
    return product > 0 ? 2 * product / (slopeAfter(knot - 1) + slopeAfter(knot)) : 0.0f;
  };
  size_t from = 0;
  while (all[from + 1].time < time) ++from;
  const float span = all[from + 1].time - all[from].time;
  const float t = (time - all[from].time) / span;
  return std::lerp(all[from].value, all[from + 1].value, ease(t)) +
         span * t * (1 - t) * ((1 - t) * tangentAt(from) - t * tangentAt(from + 1));
}

// The greatest within the radius, blurred over the same radius.
std::vector<float> envelope(std::span<const float> values, int radius, bool loops) {
  const auto count = static_cast<int>(values.size());
  const int period = std::max(count - 1, 1);
  const auto place = [&](int index) {
    return loops ? (index % period + period) % period : std::clamp(index, 0, count - 1);
  };
  std::vector<float> greatest(values.begin(), values.end());
  for (int index = 0; index < count; ++index) {
    for (int step = -radius; step <= radius; ++step)
      greatest[index] = std::max(greatest[index], values[place(index + step)]);
  }
  std::vector<float> smooth(count);
  for (int index = 0; index < count; ++index) {
    for (int step = -radius; step <= radius; ++step)
      smooth[index] += greatest[place(index + step)] * (radius + 1 - std::abs(step));
    smooth[index] /= (radius + 1) * (radius + 1);
  }
  return smooth;
}

}  // namespace marrow
