#include "gltf/open.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "gltf/accessor.h"
#include "gltf/limits.h"
#include "gltf/splats.h"
#include "gltf/vertex_transform.h"

namespace marrow {
namespace {

size_t vertexCount(const GltfModel& model, const tinygltf::Primitive& primitive) {
  const auto positions = primitive.attributes.find("POSITION");
  return positions == primitive.attributes.end() ? 0 : model.accessors[positions->second].count;
}

std::vector<VertexSet> findVertexSets(const GltfModel& model, const tinygltf::Mesh& mesh) {
  const auto isBefore = [](const tinygltf::Primitive* a, const tinygltf::Primitive* b) {
    return std::tie(a->attributes, a->targets) < std::tie(b->attributes, b->targets);
  };
  std::map<const tinygltf::Primitive*, size_t, decltype(isBefore)> byVertices;
  std::vector<VertexSet> sets;
  for (int index = 0; std::cmp_less(index, mesh.primitives.size()); ++index) {
    const size_t count = vertexCount(model, mesh.primitives[index]);
    if (count == 0) continue;
    const auto [same, isNew] = byVertices.try_emplace(&mesh.primitives[index], sets.size());
    if (isNew) sets.push_back({{}, 0, count});
    sets[same->second].primitives.push_back(index);
  }
  return sets;
}

std::vector<Transform> readInstances(const GltfModel& model, const Json& node) {
  const Json& attributes =
      member(member(member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
  if (attributes.empty()) return {Transform::Identity()};
  const auto indexOf = [&](const Json& accessor) {
    return static_cast<int>(indexBelow(accessor, model.accessors.size(), "accessors"));
  };
  const size_t count = model.accessors[indexOf(attributes.front())].count;
  kPlacementLimit.check(count);
  const auto column = [&](const char* name, int width, float fallback) {
    const Json& accessor = member(attributes, name);
    return accessor.is_null() ? std::vector(count * width, fallback)
                              : readFloats(model, indexOf(accessor), width, count);
  };
  const auto translations = column("TRANSLATION", 3, 0);
  const auto rotations = column("ROTATION", 4, 0);
  const auto scales = column("SCALE", 3, 1);
  std::vector<Transform> instances;
  instances.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    instances.push_back(compose(Vec3(&translations[3 * i]).cast<double>(),
                                Eigen::Vector4f(&rotations[4 * i]).cast<double>(),
                                Vec3(&scales[3 * i]).cast<double>()));
  }
  return instances;
}

// How many values it takes to read every attribute and morph target of a primitive.
uint64_t valueCount(const GltfModel& model, const tinygltf::Primitive& primitive) {
  uint64_t values = 0;
  const auto add = [&](const std::map<std::string, int>& attributes) {
    for (const auto& [name, accessor] : attributes) {
      const auto& sparse = model.accessors[accessor].sparse;
      values += std::max<size_t>(vertexCount(model, primitive), sparse.isSparse ? sparse.count : 0);
    }
  };
  add(primitive.attributes);
  std::ranges::for_each(primitive.targets, add);
  return values;
}

// The size of a scene so far, held to the limits.
struct Tally {
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  uint64_t values = 0;

  void add(const GltfModel& model, const tinygltf::Mesh& mesh, VertexSet& set) {
    for (const int primitive : set.primitives)
      kTriangleLimit.check(triangles += triangleCount(model, mesh.primitives[primitive]));
    set.first = vertices;
    kVertexLimit.check(vertices += set.count);
    // An FBX gives every vertex each of the first primitive's morph targets.
    values += std::max(valueCount(model, mesh.primitives[set.primitives[0]]),
                       uint64_t{set.count} * mesh.primitives[0].targets.size());
    kValueLimit.check(values);
  }
};

// With the morph targets at their default weights.
std::vector<float> readShownPositions(const Asset& asset, const Placement& placement, const VertexSet& set) {
  const auto& primitive = asset.primitive(placement, set.primitives[0]);
  const std::vector<double>& weights = asset.model.morphWeightsOf(placement.node);
  std::vector<float> xyz = readFloats(asset.model, primitive.attributes.at("POSITION"), 3, set.count);
  for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
    if (weights[target] == 0 || !primitive.targets[target].contains("POSITION")) continue;
    const auto shifts = readFloats(asset.model, primitive.targets[target].at("POSITION"), 3, set.count);
    for (size_t i = 0; i < xyz.size(); ++i) xyz[i] += static_cast<float>(weights[target]) * shifts[i];
  }
  return xyz;
}

// A library of meshes with no nodes would show nothing.
void placeLooseMeshes(Json& json) {
  if (!items(json, "nodes").empty()) return;
  json.erase("scenes");
  for (size_t mesh = 0; mesh < items(json, "meshes").size(); ++mesh) json["nodes"][mesh]["mesh"] = mesh;
}

// Exporters often leave these out or round them, and viewers cull by them.
void repairBounds(Asset& asset) {
  std::vector<bool> done(asset.model.accessors.size());
  for (const Placement& placement : asset.placements) {
    for (const VertexSet& set : placement.sets) {
      const int positions = asset.primitive(placement, set.primitives[0]).attributes.at("POSITION");
      if (done[positions]) continue;
      done[positions] = true;
      // Bounds are of the stored numbers, before normalisation.
      const bool normalized = std::exchange(asset.model.accessors[positions].normalized, false);
      setBounds(asset.document, positions, readFloats(asset.model, positions, 3, set.count));
      asset.model.accessors[positions].normalized = normalized;
    }
  }
}

}  // namespace

size_t triangleCount(const GltfModel& model, const tinygltf::Primitive& primitive) {
  const size_t corners =
      primitive.indices < 0 ? vertexCount(model, primitive) : model.accessors[primitive.indices].count;
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) return corners / 3;
  const bool chained =
      primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP || primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
  return chained && corners > 2 ? corners - 2 : 0;
}

std::vector<Triangle> readTriangles(const GltfModel& model, const tinygltf::Primitive& primitive,
                                    bool reversed) {
  std::vector<Triangle> triangles(triangleCount(model, primitive));
  if (triangles.empty()) return triangles;
  const size_t vertices = vertexCount(model, primitive);
  std::vector<uint32_t> indices =
      primitive.indices < 0 ? std::vector<uint32_t>(vertices) : readIndices(model, primitive.indices);
  if (primitive.indices < 0) std::iota(indices.begin(), indices.end(), 0);
  if (const uint32_t highest = std::ranges::max(indices); highest >= vertices) {
    throw damaged("a triangle uses vertex " + std::to_string(highest) + ", but its mesh has only " +
                  std::to_string(vertices));
  }
  for (size_t i = 0; i < triangles.size(); ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
      triangles[i] = {indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]};
    } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
      triangles[i] = {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]};
    } else {
      triangles[i] = {indices[i + 1], indices[i + 2], indices[0]};
    }
    if (reversed) std::swap(triangles[i][1], triangles[i][2]);
  }
  return triangles;
}

// Checks the limits as it counts, before any vertex is read.
std::vector<Placement> findPlacements(const Asset& asset, const std::vector<bool>& isWanted) {
  const Json& json = asset.document.json;
  std::vector<Placement> placements;
  Tally tally;
  uint64_t text = 0;
  for (const int node : asset.tree.order) {
    const int mesh = asset.model.nodes[node].mesh;
    if (!isWanted[node] || mesh < 0) continue;
    const uint64_t size =
        json.at("meshes").at(mesh).dump(-1, ' ', false, Json::error_handler_t::replace).size();
    kMeshTextLimit.check(text += size);
    const std::vector<VertexSet> sets = findVertexSets(asset.model, asset.model.meshes[mesh]);
    if (sets.empty()) continue;
    const std::vector<Transform> instances = readInstances(asset.model, json.at("nodes").at(node));
    if (instances.size() > 1) kMeshTextLimit.check(text += size * (instances.size() - 1));
    for (const Transform& instance : instances) {
      placements.push_back({node, instance, sets});
      kPlacementLimit.check(placements.size());
      for (VertexSet& set : placements.back().sets) tally.add(asset.model, asset.model.meshes[mesh], set);
    }
  }
  return placements;
}

Mesh gatherMesh(const Asset& asset, std::span<const Transform> worlds) {
  return gatherMesh(asset, worlds, asset.placements);
}

Mesh gatherMesh(const Asset& asset, std::span<const Transform> worlds,
                std::span<const Placement> placements) {
  Mesh mesh;
  const VertexSet& last = placements.back().sets.back();
  mesh.positions.reserve(last.first + last.count);
  for (const Placement& placement : placements) {
    for (const VertexSet& set : placement.sets) {
      const VertexTransform vertexTransform(asset, placement, set, worlds);
      const std::vector<float> xyz = readShownPositions(asset, placement, set);
      if (!vertexTransform.place(xyz, mesh.positions))
        throw damaged("a vertex has a coordinate that is not a finite number");
      for (const int primitive : set.primitives) {
        for (Triangle triangle :
             readTriangles(asset.model, asset.primitive(placement, primitive), vertexTransform.mirrors())) {
          for (uint32_t& corner : triangle) corner += set.first;
          mesh.triangles.push_back(triangle);
        }
      }
    }
  }
  return mesh;
}

Asset openNodes(Document document) {
  Asset asset;
  asset.document = std::move(document);
  placeLooseMeshes(asset.document.json);
  asset.model = parseModel(asset.document);
  for (int accessor = 0; std::cmp_less(accessor, asset.model.accessors.size()); ++accessor)
    checkAccessor(asset.model, accessor);
  asset.tree = buildNodeTree(asset.document, asset.model);
  return asset;
}

Asset openAsset(Document document) {
  Asset asset = openNodes(std::move(document));
  asset.placements = findPlacements(asset, asset.tree.shown);
  if (asset.placements.empty()) throw noTriangles();
  asset.mesh = gatherMesh(asset, asset.tree.worlds);
  if (asset.mesh.triangles.empty() && countSplats(asset, asset.placements) == 0) throw noTriangles();
  repairBounds(asset);
  if (items(asset.document.json, "scenes").size() > 1) warn(asset.document, {"SEVERAL_SCENES"});
  return asset;
}

}  // namespace marrow
