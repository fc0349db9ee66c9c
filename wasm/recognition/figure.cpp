#include "recognition/figure.h"

#include <algorithm>

#include "recognition/vertex_labels.h"

namespace marrow {
namespace {

constexpr float kNearAxes = 0.98f;    // a cosine
constexpr int kMaxBases = 2;          // a plinth on a floor
constexpr float kMinBase = 0.03f;     // of the cloud
constexpr float kMinLowest = 0.7f;    // of as many of its lowest points, that are base
constexpr float kSameLevel = 0.01f;   // voxels
constexpr float kMinFigure = 0.003f;  // of the area

bool standsOnBase(const Recogniser& recogniser, const Hypothesis& seen) {
  const Vec3 up = recogniser.solid().proxy.frame.axes.transpose() * seen.frame.col(1);
  std::vector<std::pair<float, bool>> points;  // each one's height, and whether it is base
  for (const Patch& patch : recogniser.cloud().patches) {
    for (const Vec3& point : patch.points)
      points.emplace_back(point.dot(up),
                          seen.labels(indexOf(SurfaceLabel::kBase), std::ssize(points)) > 0.5f);
  }
  std::ranges::sort(points);
  const auto baseAmong = [&](float lowestShare) {
    // A flat floor's points are all the lowest.
    const float level =
        points[static_cast<size_t>(lowestShare * static_cast<float>(points.size() - 1))].first;
    const std::span lowest(points.begin(),
                           std::ranges::upper_bound(points, std::pair(level + kSameLevel, true)));
    return static_cast<float>(std::ranges::count(lowest, true, &std::pair<float, bool>::second)) /
           static_cast<float>(lowest.size());
  };
  return baseAmong(1) > kMinBase && baseAmong(kMinBase) > kMinLowest &&
         seen.chanceOf(BodyClass::kObject) < 0.5f;
}

// By vertex: the base so far, and what the labels add to it of the surface that nobody has declared.
std::vector<bool> labelledBase(const Mesh& mesh, const Figure& figure, std::span<const int> partOf) {
  const std::vector<SurfaceLabel> labels = labelProxy(figure.solid(), figure.field());
  std::vector<bool> isBase = figure.isBase;
  isBase.resize(mesh.positions.size());
  for (const Triangle& triangle : (figure.isBase.empty() ? mesh : figure.withoutBase).triangles) {
    for (const uint32_t corner : triangle) {
      if (partOf[corner] < 0 && labels[figure.solid().proxy.vertexOf[corner]] == SurfaceLabel::kBase)
        isBase[corner] = true;
    }
  }
  return isBase;
}

// False, with no change, where too little would be left.
bool setAside(const Mesh& mesh, std::vector<bool> isBase, Figure& figure) {
  const Mesh& before = figure.isBase.empty() ? mesh : figure.withoutBase;
  Mesh rest = before;
  const size_t dropped = std::erase_if(rest.triangles, [&](const Triangle& triangle) {
    return std::ranges::any_of(triangle, [&](uint32_t corner) -> bool { return isBase[corner]; });
  });
  if (dropped == 0 || !(surfaceArea(rest) > kMinFigure * surfaceArea(mesh))) return false;
  figure.recogniser = std::make_shared<Recogniser>(std::make_shared<Solid>(buildSolid(rest)));
  figure.withoutBase = std::move(rest);
  figure.isBase = std::move(isBase);
  return true;
}

}  // namespace

Eigen::Matrix3f viewFor(const Eigen::Matrix3f& bodyFrame) {
  const Vec3 up = nearestAxis(bodyFrame.col(1));
  const Vec3 front = nearestAxis(bodyFrame.col(2), up);
  Eigen::Matrix3f axes;
  axes << up.cross(front), up, front;
  return agreement(axes, bodyFrame) > kNearAxes ? axes : bodyFrame;
}

Task<Figure> findFigure(const Mesh& mesh, std::shared_ptr<Recogniser> whole, Eigen::Matrix3f view,
                        bool mayHaveBase, Inference& inference, std::vector<DeclaredPart> parts) {
  Figure figure{view, std::move(whole), {}, {}, {}};
  const std::vector<int> partOf = partsByVertex(parts, mesh.positions.size());
  std::vector<bool> isScenery(partOf.size());
  for (size_t vertex = 0; vertex < partOf.size(); ++vertex)
    isScenery[vertex] = partOf[vertex] >= 0 && parts[partOf[vertex]].kind == DeclaredPart::Kind::Scenery;
  if (!parts.empty()) setAside(mesh, std::move(isScenery), figure);
  for (int bases = 0;; ++bases) {
    const Recogniser::Pass pass = co_await figure.recogniser->run(view, false, inference);
    figure.labels = pass.seen.labels;
    const bool hasBase = mayHaveBase && bases < kMaxBases && standsOnBase(*figure.recogniser, pass.seen);
    if (!hasBase || !setAside(mesh, labelledBase(mesh, figure, partOf), figure)) break;
  }
  labelDeclared(parts, *figure.recogniser, view.col(0), figure.labels);
  co_return figure;
}

}  // namespace marrow
