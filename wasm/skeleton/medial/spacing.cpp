#include "skeleton/medial/spacing.h"

#include <algorithm>

#include "geometry/segment.h"

namespace marrow {
namespace {

// Against a cost of one for a joint that is a whole bone from where it is expected.
constexpr float kStrayingCost = 30;
constexpr float kNarrowingReward = 0.15f;

constexpr Stride kShortestLimbBone{0.7f, 0.05f};
constexpr int kMaxChainBones = 24;

struct Division {
  std::vector<float> arcs;
  float cost = 0;
};

// Mean squared distance between a stretch of the curve and the bone that would span it, times its length.
float straying(const Curve& curve, float from, float to) {
  constexpr int probes = 6;
  const Segment bone{curve.at(from), curve.at(to)};
  float sum = 0;
  for (int probe = 0; probe < probes; ++probe) {
    const Vec3 point = curve.at(std::lerp(from, to, (static_cast<float>(probe) + 0.5f) / probes));
    sum += (point - bone.nearest(point)).squaredNorm();
  }
  return (to - from) * sum / probes;
}

// Dynamic programming over stations along the curve. Bone k should end near `ends[k]` of the length,
// and its start is drawn to bends and narrows.
Division divide(const Solid& solid, const Curve& curve, const std::vector<float>& ends) {
  const auto bones = static_cast<int>(ends.size());
  const int stations = std::max(48, 6 * bones);
  const float typical = std::max(curve.length(), 1e-3f) / static_cast<float>(bones);
  const auto arcOf = [&](int station) {
    return curve.length() * static_cast<float>(station) / static_cast<float>(stations);
  };

  std::vector<float> narrows;
  for (int station = 0; station <= stations; ++station)
    narrows.push_back(narrowing(solid, curve, arcOf(station), typical / 2));

  std::vector<Division> best(stations + 1, {{}, std::numeric_limits<float>::infinity()});
  best[0].cost = 0;
  for (int bone = 0; bone < bones; ++bone) {
    // Judged against where the bone ends, so that a knee stays halfway to the ankle whatever the foot's
    // length.
    const float share = bone == 0 ? 0 : ends[bone - 1] / ends[bone];
    for (int to = stations; to >= 0; --to) {
      best[to].cost = std::numeric_limits<float>::infinity();
      for (int from = std::max(0, to - 3 * stations / bones); from < to; ++from) {
        const float misplaced = (arcOf(from) - share * arcOf(to)) / typical;
        if (std::isinf(best[from].cost)) continue;
        const float cost =
            best[from].cost + misplaced * misplaced - kNarrowingReward * narrows[from] +
            kStrayingCost * straying(curve, arcOf(from), arcOf(to)) / (typical * typical * typical);
        if (cost >= best[to].cost) continue;
        best[to] = {best[from].arcs, cost};
        best[to].arcs.push_back(arcOf(from));
      }
    }
  }
  return best.back();
}

}  // namespace

float narrowing(const Solid& solid, const Curve& curve, float arc, float window) {
  constexpr int probes = 10;
  float before = 0.5f;
  float after = 0.5f;
  for (int probe = 1; probe <= probes; ++probe) {
    const float offset = window * static_cast<float>(probe) / probes;
    before = std::max(before, solid.depthAt(curve.at(arc - offset)));
    after = std::max(after, solid.depthAt(curve.at(arc + offset)));
  }
  const float here = meanRadius(solid, curve.part(arc - 1, arc + 1));
  return std::max(0.0f, 1 - (here + 1) / (std::min(before, after) + 1));
}

std::vector<float> spaceLimb(const Solid& solid, const Curve& limb, int maxBones) {
  const float shortest = kShortestLimbBone.length(solid, meanRadius(solid, limb));
  switch (std::min(maxBones, static_cast<int>(limb.length() / shortest))) {
    case 0:
    case 1:
      return {0};
    case 2:
      return divide(solid, limb, {0.5f, 1}).arcs;
    case 3:
      return divide(solid, limb, {0.38f, 0.77f, 1}).arcs;  // elbow and wrist, or knee and ankle
    default:
      return divide(solid, limb, {0.27f, 0.58f, 0.85f, 1}).arcs;  // stifle, hock and fetlock
  }
}

std::vector<float> spaceChain(const Solid& solid, const Curve& chain, const Stride& stride) {
  const Curve even = chain.part(0, chain.length());
  const float step = even.length() / static_cast<float>(even.points().size());
  std::vector<float> passed;  // in bones, at each point
  for (const Vec3& point : even.points()) {
    passed.push_back((passed.empty() ? 0 : passed.back()) +
                     step / stride.length(solid, solid.depthAt(point)));
  }
  const int bones = std::min(static_cast<int>(std::lround(passed.back())), kMaxChainBones);
  if (bones <= 1) return {0};
  std::vector<float> ends;
  for (int bone = 1; bone <= bones; ++bone) {
    const auto point = std::ranges::lower_bound(
        passed, passed.back() * static_cast<float>(bone) / static_cast<float>(bones));
    ends.push_back(static_cast<float>(point - passed.begin() + 1) / static_cast<float>(passed.size()));
  }
  return divide(solid, chain, ends).arcs;
}

}  // namespace marrow
