#include "separation/patch_painter.h"

#include "geometry/measures.h"

namespace marrow {
namespace {

// Of the body's size. In a crease a texture is dark, and has some of the other part's colour.
constexpr float kMargin = 0.015f;
constexpr float kMirrored = 0.3f;  // of the way from the rim, so that little of the surface is repeated
constexpr float kMaxStretch = 2;   // beside that of a donor's own face

std::vector<Vec3> centroidsOf(const Mesh& mesh, std::span<const uint32_t> faces) {
  std::vector<Vec3> centroids;
  centroids.reserve(faces.size());
  for (const uint32_t face : faces) centroids.push_back(centroidOf(mesh, mesh.triangles[face]));
  return centroids;
}

}  // namespace

PatchPainter::PatchPainter(CutMesh& cut, const Appearance& appearance, std::vector<uint32_t> faces,
                           float size)
    : cut_(cut),
      appearance_(appearance),
      faces_(std::move(faces)),
      centroids_(centroidsOf(cut.surface, faces_)),
      size_(size) {}

PatchPainter::Donor PatchPainter::findDonor(const Corner& corner) const {
  const std::vector<Vec3>& positions = cut_.surface.positions;
  const Vec3& rim = positions[cut_.pointOf(corner.rimVertex)];
  const Vec3 target =
      rim - corner.slope * (kMargin * size_ + kMirrored * (positions[corner.point] - rim).norm());
  const uint32_t face = faces_[centroids_.nearest(target)];
  const auto gap = [&](uint32_t vertex) { return (positions[cut_.pointOf(vertex)] - target).squaredNorm(); };
  return {face, cut_.donorOf(std::ranges::min(cut_.corners[face], {}, gap))};
}

float PatchPainter::stretch(uint32_t one, uint32_t other) const {
  const std::vector<Vec3>& positions = cut_.surface.positions;
  return (appearance_.uvs.col(one) - appearance_.uvs.col(other)).norm() /
         ((positions[cut_.pointOf(one)] - positions[cut_.pointOf(other)]).norm() + 1e-6f);
}

bool PatchPainter::shareIsland(const Donor& one, const Donor& other) const {
  if (appearance_.sets[one.vertex] != appearance_.sets[other.vertex]) return false;
  float usual = 0;
  for (const uint32_t vertex : cut_.corners[one.face])
    usual = std::max(usual, stretch(one.vertex, cut_.donorOf(vertex)));
  return stretch(one.vertex, other.vertex) <= kMaxStretch * usual;
}

void PatchPainter::addPatch(std::span<const Corner> corners, std::span<const Triangle> triangles) {
  std::vector<Donor> donors;
  donors.reserve(corners.size());
  for (const Corner& corner : corners) donors.push_back(findDonor(corner));
  for (const Triangle& triangle : triangles) {
    std::array<Donor, 3> chosen{donors[triangle[0]], donors[triangle[1]], donors[triangle[2]]};
    const Donor anchor = chosen[shareIsland(chosen[1], chosen[2]) ? 1 : 0];
    Triangle vertices;
    for (size_t index = 0; index < 3; ++index) {
      const Corner& corner = corners[triangle[index]];
      const uint32_t donor = (shareIsland(anchor, chosen[index]) ? chosen[index] : anchor).vertex;
      const uint32_t source = cut_.sourceOf(corner.rimVertex);
      vertices[index] =
          cut_.addVertex(corner.point, appearance_.sets[source] == appearance_.sets[donor] ? source : donor,
                         donor, corner.normal);
    }
    cut_.addFace(vertices, anchor.face);
  }
}

}  // namespace marrow
