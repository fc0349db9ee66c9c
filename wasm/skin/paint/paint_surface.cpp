#include "skin/paint/paint_surface.h"

#include <limits>

#include "geometry/segment.h"
#include "geometry/weld.h"
#include "skin/rays.h"

namespace marrow {
namespace {

Box boxOf(const Mesh& mesh, const Triangle& triangle) {
  Box box;
  for (const uint32_t corner : triangle) box.extend(mesh.positions[corner]);
  return box;
}

float distanceTo(const Vec3& point, const Mesh& mesh, const Triangle& triangle) {
  const Vec3 normal = areaVector(mesh, triangle).stableNormalized();
  if (const std::optional<RayHit> hit = castRay(point, normal, mesh, triangle))
    return std::abs(hit->distance);
  float least = std::numeric_limits<float>::max();
  for (size_t corner = 0; corner < 3; ++corner) {
    const Segment edge{mesh.positions[triangle[corner]], mesh.positions[triangle[(corner + 1) % 3]]};
    least = std::min(least, (edge.nearest(point) - point).norm());
  }
  return least;
}

std::vector<Segment> piecesOf(const Stroke& stroke) {
  std::vector<Segment> pieces;
  for (const Vec3& point : stroke.points) {
    const bool goesOn = !pieces.empty() && (point - pieces.back().to).norm() <= 2 * stroke.radius;
    pieces.push_back({goesOn ? pieces.back().to : point, point});
  }
  return pieces;
}

}  // namespace

template <class ForEachPair>
PaintSurface::Lists PaintSurface::Lists::gather(size_t count, ForEachPair forEachPair) {
  Lists lists{std::vector<uint32_t>(count + 1), {}};
  forEachPair([&](uint32_t spot, uint32_t /*item*/) { ++lists.starts[spot]; });
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.items.resize(lists.starts.back());
  forEachPair([&](uint32_t spot, uint32_t item) { lists.items[--lists.starts[spot]] = item; });
  return lists;
}

PaintSurface::PaintSurface(const Mesh& mesh) {
  const Groups spots = groupByCell(mesh.positions, kWeldShare * std::sqrt(surfaceArea(mesh)));
  surface_ = mergeVertices(mesh, spots);
  vertices_ = Lists::gather(spots.count, [&](auto add) {
    for (uint32_t vertex = 0; vertex < spots.of.size(); ++vertex) add(spots.of[vertex], vertex);
  });
  neighbours_ = Lists::gather(spots.count, [&](auto add) {
    for (const Triangle& triangle : surface_.triangles) {
      for (size_t corner = 0; corner < 3; ++corner) {
        add(triangle[corner], triangle[(corner + 1) % 3]);
        add(triangle[corner], triangle[(corner + 2) % 3]);
      }
    }
  });
}

// Of the triangle nearest to each point.
std::vector<uint32_t> PaintSurface::cornersUnder(const Stroke& stroke, const Box& reach) const {
  std::vector<std::pair<Box, const Triangle*>> candidates;
  for (const Triangle& triangle : surface_.triangles) {
    if (const Box box = boxOf(surface_, triangle); box.intersects(reach))
      candidates.emplace_back(box, &triangle);
  }
  std::vector<uint32_t> corners;
  for (const Vec3& point : stroke.points) {
    const Triangle* nearest = nullptr;
    float least = stroke.radius;
    for (const auto& [box, triangle] : candidates) {
      if (box.squaredExteriorDistance(point) >= least * least) continue;
      if (const float distance = distanceTo(point, surface_, *triangle); distance < least) {
        nearest = triangle;
        least = distance;
      }
    }
    if (nearest != nullptr) corners.insert(corners.end(), nearest->begin(), nearest->end());
  }
  return corners;
}

std::vector<PaintSurface::Cover> PaintSurface::under(const Stroke& stroke) const {
  Box reach;
  for (const Vec3& point : stroke.points) {
    for (const float sign : {1.0f, -1.0f}) reach.extend(point + Vec3::Constant(sign * stroke.radius));
  }
  const std::vector<Segment> pieces = piecesOf(stroke);
  std::vector<Cover> covered;
  std::vector<bool> isSeen(spotCount());
  const auto visit = [&](uint32_t spot) {
    if (isSeen[spot] || !reach.contains(position(spot))) return;
    isSeen[spot] = true;
    float least = stroke.radius;
    for (const Segment& piece : pieces)
      least = std::min(least, (piece.nearest(position(spot)) - position(spot)).norm());
    if (least < stroke.radius) covered.push_back({spot, 1 - least / stroke.radius});
  };
  if (stroke.goesThrough) {
    for (uint32_t spot = 0; spot < spotCount(); ++spot) visit(spot);
    return covered;
  }
  for (const uint32_t corner : cornersUnder(stroke, reach)) visit(corner);
  for (size_t done = 0; done < covered.size();) {
    for (const uint32_t neighbour : neighboursOf(covered[done++].spot)) visit(neighbour);
  }
  return covered;
}

}  // namespace marrow
