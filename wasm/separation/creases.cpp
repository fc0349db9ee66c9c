#include "separation/creases.h"

#include "geometry/measures.h"

namespace marrow {
namespace {

// Shares of the body's size. A bend is the angle by which the surface would turn over `kSpan`. It is measured
// over a run within the other two, so that it means the same on a coarse mesh and on a noisy one.
constexpr float kSpan = 0.025f;
constexpr float kShortestRun = 0.006f;
constexpr float kLongestRun = 0.012f;

constexpr float kLeastCost = 0.1f;
constexpr float kRidgeCost = 0.3f;  // added where the surface is sharply convex
constexpr float kAgreement = 0.3f;  // a cosine, above which the proxy says which way a face looks

float bendOver(float angle, float run, float size) {
  return angle * kSpan / std::clamp(run / size, kShortestRun, kLongestRun);
}

}  // namespace

Creases::Creases(const CutMesh& cut, const LabelledMesh& labelled)
    : cut_(cut),
      labelled_(labelled),
      normals_(vertexNormals(labelled.solid.proxy.mesh)),
      bends_(normals_.size()) {
  float agreement = 0;
  for (const Triangle& face : cut.surface.triangles)
    agreement += areaVector(cut.surface, face).dot(normals_[standIn(face[0])]);
  winding_ = agreement < 0 ? -1 : 1;
  // On a dense mesh a crease is spread over many edges.
  const Proxy& proxy = labelled.solid.proxy;
  for (size_t index = 0; proxy.cell > 0 && index < 3 * proxy.mesh.triangles.size(); ++index) {
    const uint32_t from = proxy.mesh.triangles[index / 3][index % 3];
    const uint32_t to = proxy.mesh.triangles[index / 3][(index + 1) % 3];
    const Vec3 along = proxy.mesh.positions[to] - proxy.mesh.positions[from];
    const float bend =
        bendOver(along.normalized().dot(normals_[from] - normals_[to]), along.norm(), labelled.solid.size);
    for (const uint32_t end : {from, to}) bends_[end] = std::max(bends_[end], bend);
  }
}

uint32_t Creases::standIn(uint32_t point) const {
  return labelled_.solid.proxy.vertexOf[cut_.vertexAt[point]];
}

Vec3 Creases::outwardNormal(uint32_t face) const {
  const Triangle& points = cut_.surface.triangles[face];
  const Vec3 normal = winding_ * areaVector(cut_.surface, points).normalized();
  const bool isInProxy =
      !cut_.isPatch(face) && (labelled_.isBase.empty() || !labelled_.isBase[cut_.vertexAt[points[0]]]);
  Vec3 around = Vec3::Zero();
  for (const uint32_t point : points) around += normals_[standIn(point)] / 3;
  return isInProxy && normal.dot(around) < -kAgreement ? Vec3(-normal) : normal;
}

float Creases::cost(const HalfEdge& one, const HalfEdge& other) const {
  const Mesh& surface = cut_.surface;
  const Vec3 first = outwardNormal(one.triangle);
  const Vec3 second = outwardNormal(other.triangle);
  const Vec3 across = centroidOf(surface, surface.triangles[other.triangle]) -
                      centroidOf(surface, surface.triangles[one.triangle]);
  const float angle = std::atan2(first.cross(second).norm(), first.dot(second));
  const float bend =
      bendOver(std::copysign(angle, across.dot(first - second)), across.norm(), labelled_.solid.size);
  const float concavity =
      std::max(bend, 0.0f) + 0.4f * (bends_[standIn(one.low)] + bends_[standIn(one.high)]);
  return kLeastCost + (1 - kLeastCost) * std::exp(-concavity) +
         kRidgeCost * (1 - std::exp(std::min(bend, 0.0f)));
}

}  // namespace marrow
