#include "budget/reduce.h"

#include <map>

#include "asset/node_editor.h"
#include "asset/scene/extras.h"
#include "budget/joined_mesh.h"
#include "gltf/accessor.h"
#include "gltf/channel.h"
#include "gltf/polygon.h"
#include "gltf/prune.h"

namespace marrow {
namespace {

constexpr const char* kLevels = "MSFT_lod";
constexpr double kFirstCoverage = 0.2;  // of the screen's area, below which the highest level gives way

class Reducer {
 public:
  Reducer(const Asset& asset, std::span<const Placement> placements, const Simplifier& simplify)
      : asset_(asset), out_(asset.document), joined_(joinMeshes(asset, placements)), simplify_(simplify) {
    for (const Placement& placement : placements) ++copies_[asset.model.nodes[placement.node].mesh];
  }

  // As the scene shows them.
  [[nodiscard]] int triangles() const {
    const std::vector<uint32_t>& indices = joined_.input.indices;
    int count = 0;
    for (size_t corner = 0; corner < indices.size(); corner += 3)
      count += copies_.at(joined_.parts[joined_.partOf[indices[corner]]].mesh);
    return count;
  }

  void simplifyTo(int most) {
    SimplifierInput& input = joined_.input;
    // Where meshes are shown more than once, the first aim may be too high.
    for (int tries = 0; tries == 0 || (tries < 3 && triangles() > most); ++tries) {
      const double share = std::min(1.0, 1.0 * most / std::max(triangles(), 1));
      input.triangles = static_cast<int>(share * static_cast<double>(input.indices.size()) / 3);
      keepParts(simplify_(input));
    }
  }

  // The meshes as they now are, by the index of the source's.
  std::map<int, Json> writeMeshes() {
    std::vector<std::vector<uint32_t>> corners(joined_.parts.size());
    for (const uint32_t vertex : joined_.input.indices) corners[joined_.partOf[vertex]].push_back(vertex);
    std::vector<int> newRows(joined_.rowOf.size(), -1);
    const bool isCoarser = 4 * joined_.input.indices.size() < 3 * sourceCorners_;
    std::map<int, Json> meshes;
    for (size_t index = 0; index < corners.size(); ++index) {
      const JoinedMesh::Part& part = joined_.parts[index];
      std::vector<uint32_t> rows;
      std::vector<float> normals;
      for (uint32_t& vertex : corners[index]) {
        if (newRows[vertex] < 0) {
          newRows[vertex] = static_cast<int>(rows.size());
          rows.push_back(joined_.rowOf[vertex]);
          const Vec3& normal = joined_.normals[vertex];
          if (isCoarser && !normal.isZero(0)) normals.insert(normals.end(), normal.begin(), normal.end());
        }
        vertex = newRows[vertex];
      }
      Json& mesh = meshes.try_emplace(part.mesh, asset_.document.json["meshes"][part.mesh]).first->second;
      Json& primitive = mesh["primitives"][part.primitive];
      primitive["indices"] = addIndices(out_, corners[index]);
      primitive.erase("mode");
      eraseExtension(primitive, kPolygonExtension);
      pickRows(primitive["attributes"], rows, part.rows);
      if (!normals.empty()) primitive["attributes"]["NORMAL"] = addAttribute(out_, normals, 3);
      for (Json& target : items(primitive, "targets")) pickRows(target, rows, part.rows);
    }
    return meshes;
  }

  Document& document() { return out_; }

 private:
  // A primitive cannot be empty, so one that has vanished keeps a triangle.
  void keepParts(std::span<const uint32_t> simplified) {
    std::vector<uint32_t>& indices = joined_.input.indices;
    indices.clear();
    std::vector<bool> remains(joined_.parts.size());
    for (size_t corner = 0; corner < simplified.size(); corner += 3) {
      const auto triangle = simplified.subspan(corner, 3);
      const uint32_t part = joined_.partOf[triangle[0]];
      if (joined_.partOf[triangle[1]] != part || joined_.partOf[triangle[2]] != part) continue;
      remains[part] = true;
      indices.insert(indices.end(), triangle.begin(), triangle.end());
    }
    for (size_t part = 0; part < remains.size(); ++part) {
      if (!remains[part]) std::ranges::copy(joined_.parts[part].first, std::back_inserter(indices));
    }
  }

  void pickRows(Json& attributes, std::span<const uint32_t> rows, size_t count) {
    for (const auto& [name, index] : attributes.items()) {
      const tinygltf::Accessor& source = asset_.model.accessors[index.get<size_t>()];
      const int width = tinygltf::GetNumComponentsInType(source.type);
      const std::vector<float> all = readFloats(asset_.model, index.get<int>(), width, count);
      std::vector<float> values(rows.size() * width);
      for (size_t row = 0; row < rows.size(); ++row)
        std::copy_n(&all[size_t{rows[row]} * width], width, &values[row * width]);
      if (name.starts_with("JOINTS_")) {
        const std::vector<uint16_t> joints(values.begin(), values.end());
        index = addAccessor(out_, toBytes(joints), gl::kUnsignedShort, width, gl::kVertexBuffer);
        continue;
      }
      index =
          source.bufferView < 0 ? addSparseAttribute(out_, values, width) : addAttribute(out_, values, width);
      if (name == "POSITION") setBounds(out_, index.get<int>(), values);
    }
  }

  const Asset& asset_;
  Document out_;
  JoinedMesh joined_;
  size_t sourceCorners_ = joined_.input.indices.size();
  const Simplifier& simplify_;
  std::map<int, int> copies_;  // by mesh
};

// Gives each skinned mesh's node its lower levels, under Unity's names.
class LevelWriter {
 public:
  LevelWriter(const Asset& asset, Json& json, bool showsLevels)
      : asset_(asset), json_(json), nodes_(json, asset.tree), showsLevels_(showsLevels) {
    for (const Placement& placement : asset.placements) {
      const tinygltf::Node& node = asset.model.nodes[placement.node];
      // A level of MSFT_lod stands for a node's children too.
      if (node.skin < 0 || !node.children.empty()) continue;
      const std::string& stem = stems_[placement.node] =
          (node.name.empty() ? "Mesh" + std::to_string(placement.node) : node.name) + "_LOD";
      nodes_[placement.node]["name"] = stem + '0';
    }
  }

  void add(int level, const std::map<int, Json>& meshes) {
    for (const auto& [node, stem] : stems_) {
      const auto mesh = meshes.find(asset_.model.nodes[node].mesh);
      if (mesh == meshes.end()) continue;
      Json copy = asset_.document.json["nodes"][node];
      copy["name"] = stem + std::to_string(level);
      copy["mesh"] = append(json_, "meshes", mesh->second);
      const int added = nodes_.add(std::move(copy));
      copyMorphChannels(node, added);
      if (showsLevels_) {
        nodes_.show(added, asset_.tree.scenes[node]);
        continue;
      }
      append(nodes_[node]["extensions"][kLevels], "ids", added);
      Json& extras = nodes_[node]["extras"];
      if (!extras.is_null() && !extras.is_object()) continue;
      // The last is where the node vanishes.
      extras["MSFT_screencoverage"][level - 1] = kFirstCoverage / std::pow(4, level - 1);
      extras["MSFT_screencoverage"][level] = 0;
    }
  }

  void commit() { nodes_.commit(); }

 private:
  void copyMorphChannels(size_t from, int to) {
    for (Json& clip : items(json_, "animations")) {
      for (size_t index = items(clip, "channels").size(); index-- > 0;) {
        const auto target = channelTarget(clip["channels"][index], items(json_, "nodes").size());
        if (!target || !target->morphs || target->node != from) continue;
        Json channel = clip["channels"][index];
        retarget(channel, to);
        append(clip, "channels", std::move(channel));
      }
    }
  }

  const Asset& asset_;
  Json& json_;
  NodeEditor nodes_;
  bool showsLevels_;
  std::map<int, std::string> stems_;  // by node
};

}  // namespace

Notices reduce(Document& document, const Reduction& reduction, const Simplifier& simplify) {
  const Asset asset = openAsset(std::move(document));
  const std::vector<bool> isLower = findLowerLevels(asset);
  std::vector<Placement> highest = asset.placements;
  std::erase_if(highest, [&](const Placement& placement) { return isLower[placement.node]; });
  Reducer reducer(asset, highest, simplify);
  Document& out = reducer.document();
  Notices notices;
  const int most = reduction.triangles.value_or(reducer.triangles());
  reducer.simplifyTo(most);
  if (reducer.triangles() > most)
    notices.push_back({"OVER_BUDGET", {{"triangles", 1.0 * reducer.triangles()}}});
  for (auto& [mesh, written] : reducer.writeMeshes()) out.json["meshes"][mesh] = std::move(written);
  undeclareExtension(out, kPolygonExtension);

  if ((reduction.levels > 0 || reduction.triangles) && std::count(isLower.begin(), isLower.end(), true) > 0) {
    notices.push_back({"HAS_LEVELS"});
  } else if (reduction.levels > 0) {
    LevelWriter levels(asset, out.json, reduction.showsLevels);
    for (int level = 1; level <= reduction.levels; ++level) {
      reducer.simplifyTo(reducer.triangles() / 2);
      levels.add(level, reducer.writeMeshes());
    }
    levels.commit();
    if (!reduction.showsLevels) declareExtension(out, kLevels, false);
  }
  // Saved work is of the source's vertices.
  for (Json& skin : items(out.json, "skins")) {
    if (member(skin, "extras").contains("marrow")) skin["extras"].erase("marrow");
    setOrErase(skin, "extras", member(skin, "extras"));
  }
  prune(out, std::vector(items(out.json, "nodes").size(), true));
  document = std::move(out);
  return notices;
}

}  // namespace marrow
