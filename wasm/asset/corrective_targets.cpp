#include "asset/corrective_targets.h"

#include <algorithm>
#include <map>

#include "asset/clips.h"
#include "gltf/accessor.h"
#include "gltf/channel.h"
#include "gltf/clip_limits.h"

namespace marrow {
namespace {

// How one mesh's targets change: some are kept, and some added after them.
struct Columns {
  size_t before = 0;
  std::vector<size_t> kept;
  size_t added = 0;

  // For a JSON list with an item a target.
  [[nodiscard]] Json pick(const Json& list, const Json& filler) const {
    Json picked = Json::array();
    for (const size_t column : kept)
      picked.push_back(list.is_array() && column < list.size() ? list[column] : filler);
    return picked;
  }

  void reshapeWeights(Json& owner) const {
    if (!owner.contains("weights")) return;
    Json weights = pick(owner["weights"], 0);
    weights.insert(weights.end(), added, 0);
    setOrErase(owner, "weights", std::move(weights));
  }
};

bool moves(const Corrective& corrective, const WrittenSet& set) {
  const auto first = std::ranges::lower_bound(corrective.vertices, set.vertexAt(0));
  const auto end = std::ranges::upper_bound(corrective.vertices, set.vertexAt(set.rows() - 1));
  return std::any_of(first, end, [&](uint32_t vertex) { return set.rowOf(vertex).has_value(); });
}

Json makeTarget(Document& out, const Corrective& corrective, const WrittenSet& set,
                const Eigen::Matrix3f& toMesh, const Json& others) {
  std::vector<float> xyz(3 * set.rows());
  for (size_t at = 0; at < corrective.vertices.size(); ++at) {
    if (const std::optional<size_t> row = set.rowOf(corrective.vertices[at]))
      Vec3::Map(&xyz[3 * *row]) = toMesh * corrective.shifts[at];
  }
  Json target;
  const int positions = addSparseAttribute(out, xyz, 3);
  setBounds(out, positions, xyz);
  target["POSITION"] = positions;
  // Three.js takes an attribute that one target lacks for a copy of the mesh's own, and would add it twice.
  for (const Json& other : others) {
    for (const auto& [name, accessor] : other.items()) {
      if (target.contains(name)) continue;
      const auto accessors = items(out.json, "accessors");
      const Json& type = accessors[indexBelow(accessor, accessors.size(), "accessors")].at("type");
      const int width = type.get<std::string>().back() - '0';
      if (width >= 2 && width <= 4)
        target[name] = addSparseAttribute(out, std::vector<float>(width * set.rows()), width);
    }
  }
  return target;
}

// Baking keeps the order of the primitives that have vertices.
void replaceTargets(Document& out, Json& mesh, std::span<const WrittenSet> sets, const Columns& columns,
                    std::span<const Corrective* const> added, const Eigen::Matrix3f& toMesh) {
  std::map<int, Json> byPrimitive;
  for (const WrittenSet& written : sets) {
    for (const int primitive : written.set.primitives) byPrimitive[primitive];
  }
  for (size_t index = 0; auto& [primitive, targets] : byPrimitive)
    targets = member(mesh["primitives"][index++], "targets");
  for (const WrittenSet& written : sets) {
    const VertexSet& set = written.set;
    Json targets = columns.pick(byPrimitive[set.primitives[0]], Json::object());
    const Json own = targets;
    for (const Corrective* corrective : added)
      targets.push_back(makeTarget(out, *corrective, written, toMesh, own));
    for (const int primitive : set.primitives) byPrimitive[primitive] = targets;
  }
  for (size_t index = 0; auto& [primitive, targets] : byPrimitive)
    setOrErase(mesh["primitives"][index++], "targets", std::move(targets));
}

void renameTargets(Json& mesh, Json names) {
  if (!mesh.contains("extras")) mesh["extras"] = Json::object();
  // Names have no other place in glTF, so extras that are not an object move into one.
  if (!mesh["extras"].is_object()) mesh["extras"] = {{"value", mesh["extras"]}};
  setOrErase(mesh["extras"], "targetNames", std::move(names));
  if (mesh["extras"].empty()) mesh.erase("extras");
}

bool drivesAllWeights(const Json& channel) {
  const Json& target = member(channel, "target");
  const Json& pointer = member(member(member(target, "extensions"), "KHR_animation_pointer"), "pointer");
  return !pointer.is_string() || pointer.get_ref<const std::string&>().ends_with("/weights");
}

int reshapeKeys(Document& out, const GltfModel& model, const Json& output, const Columns& columns,
                uint64_t& values) {
  const auto accessor = static_cast<int>(indexBelow(output, model.accessors.size(), "accessors"));
  const size_t rows = model.accessors[accessor].count / columns.before;
  values += uint64_t{rows} * columns.before;
  kKeyLimit.check(values / kValuesPerKey);
  const std::vector<float> old = readFloats(model, accessor, 1, rows * columns.before);
  std::vector<float> keys;
  for (size_t row = 0; row < rows; ++row) {
    for (const size_t column : columns.kept) keys.push_back(old[row * columns.before + column]);
    keys.insert(keys.end(), columns.added, 0);
  }
  return addAccessor(out, toBytes(keys), gl::kFloat, 1);
}

void reshapeAnimations(Document& out, const GltfModel& model, const std::map<size_t, Columns>& byNode) {
  uint64_t values = 0;
  for (Json& clip : items(out.json, "animations")) {
    Json channels = Json::array();
    for (Json& channel : items(clip, "channels")) {
      const auto target = channelTarget(channel, items(out.json, "nodes").size());
      if (target && target->morphs && byNode.contains(target->node) && drivesAllWeights(channel)) {
        const Columns& columns = byNode.at(target->node);
        if (columns.kept.empty()) continue;
        // Other channels may share the sampler.
        const auto samplers = items(clip, "samplers");
        Json sampler = samplers[indexBelow(member(channel, "sampler"), samplers.size(), "samplers")];
        sampler["output"] = reshapeKeys(out, model, sampler.at("output"), columns, values);
        channel["sampler"] = append(clip, "samplers", std::move(sampler));
      }
      channels.push_back(channel);
    }
    clip["channels"] = std::move(channels);
  }
}

}  // namespace

void replaceCorrectives(Document& out, const GltfModel& model, std::span<const int> meshes,
                        std::span<const std::vector<WrittenSet>> sets,
                        std::span<const Corrective> correctives, const Eigen::Matrix3f& toMesh) {
  std::map<int, Columns> byMesh;
  for (size_t index = 0; index < meshes.size(); ++index) {
    if (meshes[index] < 0) continue;
    Json& mesh = out.json["meshes"][meshes[index]];
    const std::vector<std::string> old = morphNames(mesh);
    Columns columns{old.size(), {}, 0};
    for (size_t column = 0; column < old.size(); ++column) {
      if (!old[column].starts_with(kCorrectivePrefix)) columns.kept.push_back(column);
    }
    Json names = columns.pick(old, "");
    std::vector<const Corrective*> added;
    for (const Corrective& corrective : correctives) {
      if (std::ranges::none_of(sets[index], [&](const WrittenSet& set) { return moves(corrective, set); }))
        continue;
      added.push_back(&corrective);
      names.push_back(corrective.name);
    }
    if (added.empty() && columns.kept.size() == old.size()) continue;
    columns.added = added.size();
    replaceTargets(out, mesh, sets[index], columns, added, toMesh);
    renameTargets(mesh, std::move(names));
    // Stated, so that no reader has to guess the defaults.
    if (!mesh.contains("weights")) mesh["weights"] = Json::array();
    columns.reshapeWeights(mesh);
    byMesh.emplace(meshes[index], std::move(columns));
  }
  std::map<size_t, Columns> byNode;
  for (size_t index = 0; index < items(out.json, "nodes").size(); ++index) {
    Json& node = out.json["nodes"][index];
    const auto columns = node.contains("mesh") ? byMesh.find(node["mesh"].get<int>()) : byMesh.end();
    if (columns == byMesh.end()) continue;
    columns->second.reshapeWeights(node);
    byNode.emplace(index, columns->second);
  }
  reshapeAnimations(out, model, byNode);
}

}  // namespace marrow
