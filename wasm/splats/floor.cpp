#include "splats/floor.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "geometry/nearest.h"
#include "geometry/weld.h"

namespace marrow {
namespace {

constexpr int kMaxPlanes = 4;  // walls may come first
constexpr int kDraws = 1500;
constexpr size_t kMaxVoters = 2000;
constexpr float kMinThickness = 0.08f;  // in gaps
constexpr float kLowPart = 0.2f;        // of the figure's size: what hides the floor at its feet
constexpr float kMinShown = 0.04f;      // of the figure's own surface
constexpr float kMaxBelow = 0.3f;       // likewise; reflections and a pedestal's sides are there
constexpr int kSectors = 12;
constexpr int kMinSectors = 10;

// A plane with a thickness to either side.
struct Slab {
  Floor middle;
  float reach = 0;

  [[nodiscard]] bool holds(const Vec3& point) const { return std::abs(middle.heightOf(point)) <= reach; }
  [[nodiscard]] Floor top() const { return {middle.point + reach * middle.up, middle.up}; }
};

template <class Test>
std::vector<Vec3> select(std::span<const Vec3> points, Test test) {
  std::vector<Vec3> chosen;
  std::ranges::copy_if(points, std::back_inserter(chosen), test);
  return chosen;
}

// One point a cell, so that a floor of a few large splats counts by its area.
std::vector<Vec3> evenOut(std::span<const Vec3> points, float cell) {
  const Groups groups = groupByCell(points, cell);
  std::vector<Vec3> even;
  for (size_t point = 0; point < points.size(); ++point) {
    if (groups.of[point] == even.size()) even.push_back(points[point]);
  }
  return even;
}

// RANSAC (Fischler and Bolles 1981).
Slab fullestSlab(std::span<const Vec3> points, float reach) {
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same scan gives the same rig
  const auto draw = [&] { return points[random() % points.size()]; };
  const size_t step = points.size() / kMaxVoters + 1;
  Slab best;
  for (int trial = 0, most = 0; trial < kDraws; ++trial) {
    const std::array corners{draw(), draw(), draw()};
    const Vec3 normal = ((corners[1] - corners[0]) / reach).cross((corners[2] - corners[0]) / reach);
    if (normal.isZero()) continue;
    const Slab slab{{corners[0], normal.normalized()}, reach};
    int votes = 0;
    for (size_t voter = 0; voter < points.size(); voter += step) votes += slab.holds(points[voter]) ? 1 : 0;
    if (votes <= most) continue;
    most = votes;
    best = slab;
  }
  return best;
}

// Least squares, and a reach of three standard deviations by the median.
Slab tighten(Slab slab, std::span<const Vec3> points, float gap) {
  for (int round = 0; round < 4; ++round) {
    const std::vector<Vec3> held = select(points, [&](const Vec3& point) { return slab.holds(point); });
    if (held.size() < 3) break;
    Vec3 shift = Vec3::Zero();
    for (const Vec3& point : held) shift += (point - held[0]) / held.size();
    const Vec3 mean = held[0] + shift;
    Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
    for (const Vec3& point : held)
      scatter += (point - mean).cast<double>() * (point - mean).cast<double>().transpose();
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    slab.middle = {mean, solver.computeDirect(scatter).eigenvectors().col(0).cast<float>()};
    std::vector<float> offsets;
    offsets.reserve(held.size());
    for (const Vec3& point : held) offsets.push_back(std::abs(slab.middle.heightOf(point)));
    std::ranges::sort(offsets);
    slab.reach = std::clamp(3 * 1.4826f * offsets[offsets.size() / 2], kMinThickness * gap, gap);
  }
  return slab;
}

bool standsOn(const Cluster& figure, const Slab& slab, std::span<const Vec3> points) {
  const Floor& plane = slab.middle;
  const auto flatten = [&](const Vec3& point) -> Vec3 { return point - plane.heightOf(point) * plane.up; };
  const std::vector<Vec3> surface = evenOut(figure.points, figure.gap);
  std::vector<Vec3> prints;
  for (const Vec3& point : surface) {
    if (plane.heightOf(point) < slab.reach + kLowPart * figure.size()) prints.push_back(flatten(point));
  }
  if (prints.empty()) return false;
  Vec3 shift = Vec3::Zero();
  for (const Vec3& print : prints) shift += (print - prints[0]) / prints.size();
  const Vec3 centre = prints[0] + shift;
  const NearestPoints tree(prints);
  const auto isHidden = [&](const Vec3& point) {
    return (prints[tree.nearest(flatten(point))] - flatten(point)).norm() < figure.gap;
  };

  const auto isNear = [&](const Vec3& point) {
    return plane.heightOf(point) <= slab.reach && (point - centre).norm() < figure.size();
  };
  const Vec3 east = plane.up.unitOrthogonal();
  const Vec3 north = plane.up.cross(east);
  std::array<bool, kSectors> isShown{};
  float shown = 0;
  float below = 0;
  for (const Vec3& point : evenOut(select(points, isNear), figure.gap)) {
    if (!slab.holds(point)) {
      below += isHidden(point) ? 1 : 0;
    } else if (!isHidden(point)) {
      const float revolutions =
          std::atan2(north.dot(point - centre), east.dot(point - centre)) / (2 * std::numbers::pi_v<float>);
      isShown[static_cast<int>((revolutions + 1) * kSectors) % kSectors] = true;
      ++shown;
    }
  }
  return shown > kMinShown * surface.size() && below < kMaxBelow * surface.size() &&
         std::ranges::count(isShown, true) >= kMinSectors;
}

std::optional<FigureAndFloor> seekFloor(std::span<const Vec3> points, const Cluster& near) {
  const auto isNear = [&](const Vec3& point) {
    return near.bounds.exteriorDistance(point) < near.size() / 2;
  };
  std::vector<Vec3> voters = evenOut(select(points, isNear), near.gap);
  for (int attempt = 0; attempt < kMaxPlanes && voters.size() >= kSectors; ++attempt) {
    Slab slab = tighten(fullestSlab(voters, near.gap / 2), voters, near.gap);
    float side = 0;
    for (const Vec3& point : near.points)
      side += slab.holds(point) ? 0 : std::copysign(1.0f, slab.middle.heightOf(point));
    if (side < 0) slab.middle.up *= -1;
    const Floor floor = slab.top();
    const std::vector<Vec3> above =
        select(points, [&](const Vec3& point) { return floor.heightOf(point) > 0; });
    if (!above.empty()) {
      if (Cluster figure = findMainCluster(above); figure.size() > 0 && standsOn(figure, slab, points))
        return FigureAndFloor{std::move(figure), floor};
    }
    slab.reach = std::max(slab.reach, near.gap / 2);
    std::erase_if(voters, [&](const Vec3& point) { return slab.holds(point); });
  }
  return std::nullopt;
}

}  // namespace

FigureAndFloor findFigureAndFloor(std::span<const Vec3> points) {
  Cluster whole = findMainCluster(points);
  std::optional<FigureAndFloor> rough = seekFloor(points, whole);
  if (!rough) return {std::move(whole), std::nullopt};
  // Wide ground is seldom flat, and what counts is its height at the feet.
  return seekFloor(points, rough->figure).value_or(*rough);
}

}  // namespace marrow
