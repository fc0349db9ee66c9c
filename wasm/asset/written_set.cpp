#include "asset/written_set.h"

#include <algorithm>

#include "gltf/accessor.h"

namespace marrow {
namespace {

constexpr int kComparedUvSets = 2;

class SetChanger {
 public:
  SetChanger(const Asset& asset, const MeshChanges& changes)
      : asset_(asset),
        changes_(changes),
        triangles_(changes.apply(asset.mesh).triangles),
        isKept_(changes.keptVertices(asset.mesh)),
        bySource_(triangles_.size()),
        isTouched_(asset.mesh.triangles.size()) {
    const std::vector<uint32_t> sources = changes.sourceTriangles(asset.mesh);
    for (uint32_t index = 0; index < sources.size(); ++index) bySource_[index] = {sources[index], index};
    // Only the patches, which come last, are out of order.
    const auto patches = std::ranges::is_sorted_until(bySource_);
    std::sort(patches, bySource_.end());
    std::ranges::inplace_merge(bySource_, patches);
    for (const auto* list : {&changes.triangleSources, &changes.dropped}) {
      for (const uint32_t triangle : *list) isTouched_[triangle] = true;
    }
  }

  // The sets come in the asset's order. None for one that is gone.
  std::optional<WrittenSet> change(const Placement& placement, const VertexSet& set) {
    WrittenSet written{{{}, set.first, set.count}, {}, {}, {}, {}, {}, {}};
    std::map<int, std::vector<uint32_t>> faces;
    bool isChanged = false;
    for (const int primitive : set.primitives) {
      const size_t first = nextTriangle_;
      nextTriangle_ += triangleCount(asset_.model, asset_.primitive(placement, primitive));
      for (size_t triangle = first; triangle < nextTriangle_; ++triangle) isChanged |= isTouched_[triangle];
      for (; next_ < bySource_.size() && bySource_[next_].first < nextTriangle_; ++next_)
        faces[primitive].push_back(bySource_[next_].second);
      if (first == nextTriangle_ || faces.contains(primitive)) written.set.primitives.push_back(primitive);
    }
    if (written.set.primitives.empty()) return std::nullopt;
    if (!isChanged) return written;
    addRows(written, faces);
    for (auto& [primitive, own] : faces) addIndices(written, primitive, std::move(own));
    return written;
  }

 private:
  void addRows(WrittenSet& written, const std::map<int, std::vector<uint32_t>>& faces) const {
    const VertexSet& set = written.set;
    const size_t count = asset_.mesh.positions.size();
    // Points and lines may use any vertex.
    const bool keepsAll = faces.size() < set.primitives.size();
    std::vector<uint32_t>& vertices = written.vertices;
    for (size_t vertex = set.first; vertex < set.first + set.count; ++vertex) {
      if (keepsAll || isKept_[vertex]) vertices.push_back(static_cast<uint32_t>(vertex));
    }
    const auto kept = std::ssize(vertices);
    for (const auto& [primitive, own] : faces) {
      for (const uint32_t face : own)
        std::ranges::copy_if(triangles_[face], std::back_inserter(vertices),
                             [&](uint32_t vertex) { return vertex >= count; });
    }
    std::sort(vertices.begin() + kept, vertices.end());
    vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
    const auto rowOf = [&](size_t vertex) {
      if (vertex - set.first >= set.count) throw MeshChanges::misfit();
      return static_cast<uint32_t>(vertex - set.first);
    };
    for (const uint32_t vertex : vertices) {
      const bool isAdded = vertex >= count;
      written.sources.push_back(rowOf(isAdded ? changes_.sources[vertex - count] : vertex));
      written.donors.push_back(rowOf(isAdded ? changes_.donors[vertex - count] : vertex));
      written.shifts.push_back(isAdded ? changes_.shifts[vertex - count] : Vec3::Zero());
      written.normals.push_back(isAdded ? changes_.normals[vertex - count] : Vec3::Zero());
    }
  }

  // The source's triangles keep their order, which may encode polygons, and no patch's joins the one before.
  void addIndices(WrittenSet& written, int primitive, std::vector<uint32_t> faces) const {
    const size_t firstPatch = asset_.mesh.triangles.size() - changes_.dropped.size();
    const auto patches =
        std::ranges::stable_partition(faces, [&](uint32_t face) { return face < firstPatch; });
    std::ranges::sort(patches);
    std::vector<uint32_t>& indices = written.indices[primitive];
    for (const uint32_t face : faces) {
      Triangle rows = triangles_[face];
      for (uint32_t& corner : rows) {
        const std::optional<size_t> row = written.rowOf(corner);
        if (!row) throw MeshChanges::misfit();
        corner = static_cast<uint32_t>(*row);
      }
      if (face >= firstPatch && !indices.empty() && indices.end()[-3] == rows[0])
        std::ranges::rotate(rows, rows.begin() + 1);
      indices.insert(indices.end(), rows.begin(), rows.end());
    }
  }

  const Asset& asset_;
  const MeshChanges& changes_;
  std::vector<Triangle> triangles_;
  std::vector<bool> isKept_;
  std::vector<std::pair<uint32_t, uint32_t>> bySource_;  // each changed triangle's source and index
  std::vector<bool> isTouched_;                          // by source triangle
  size_t nextTriangle_ = 0;
  size_t next_ = 0;  // in `bySource_`
};

}  // namespace

std::optional<size_t> WrittenSet::rowOf(size_t vertex) const {
  if (!isChanged()) return vertex - set.first < set.count ? std::optional(vertex - set.first) : std::nullopt;
  // Unless some are dropped, the source's vertices keep their rows.
  if (const size_t row = vertex - set.first; row < vertices.size() && vertices[row] == vertex) return row;
  const auto found = std::ranges::lower_bound(vertices, vertex);
  return found != vertices.end() && *found == vertex ? std::optional<size_t>(found - vertices.begin())
                                                     : std::nullopt;
}

std::vector<std::vector<WrittenSet>> findWrittenSets(const Asset& asset, const MeshChanges* changes) {
  std::optional<SetChanger> changer;
  if (changes != nullptr) changer.emplace(asset, *changes);
  std::vector<std::vector<WrittenSet>> all;
  for (const Placement& placement : asset.placements) {
    std::vector<WrittenSet>& sets = all.emplace_back();
    for (const VertexSet& set : placement.sets) {
      std::optional<WrittenSet> written =
          changer ? changer->change(placement, set) : WrittenSet{set, {}, {}, {}, {}, {}, {}};
      if (written) sets.push_back(std::move(*written));
    }
  }
  return all;
}

Appearance readAppearance(const Asset& asset) {
  Appearance appearance{
      {}, Eigen::MatrixXf::Zero(Eigen::Index{2} * kComparedUvSets, std::ssize(asset.mesh.positions))};
  for (const Placement& placement : asset.placements) {
    for (const VertexSet& set : placement.sets) {
      appearance.sets.resize(set.first + set.count, static_cast<uint32_t>(set.first));
      const auto& attributes = asset.primitive(placement, set.primitives[0]).attributes;
      for (Eigen::Index number = 0; number < kComparedUvSets; ++number) {
        const auto found = attributes.find("TEXCOORD_" + std::to_string(number));
        if (found == attributes.end()) continue;
        const std::vector<float> uvs = readFloats(asset.model, found->second, 2, set.count);
        const auto count = static_cast<Eigen::Index>(set.count);
        appearance.uvs.block(2 * number, static_cast<Eigen::Index>(set.first), 2, count) =
            Eigen::MatrixXf::Map(uvs.data(), 2, count);
      }
    }
  }
  return appearance;
}

}  // namespace marrow
