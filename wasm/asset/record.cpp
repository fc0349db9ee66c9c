#include "asset/record.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/error.h"
#include "gltf/accessor.h"
#include "gltf/prune.h"

namespace marrow {
namespace {

constexpr const char* kKey = "marrow";
constexpr const char* kPosed = "posedNodes";

// Sums, so that the order of the vertices does not matter.
struct Fingerprint {
  uint32_t weights = 0;
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  double spread = 0;

  Fingerprint(std::span<const Vec3> positions, const Weights& skin) {
    for (size_t slot = 0; slot < skin.amounts.size(); ++slot) {
      if (skin.amounts[slot] == 0) continue;
      const uint32_t mixed =
          (std::bit_cast<uint32_t>(skin.amounts[slot]) + skin.joints[slot] * 0x9E3779B9U) * 0x85EBCA6BU;
      weights += (mixed ^ (mixed >> 15U)) * 0xC2B2AE35U;
    }
    // Not with Eigen, which is slow in this file's build for size.
    const std::span numbers(reinterpret_cast<const float*>(positions.data()), 3 * positions.size());
    for (size_t axis = 0; axis < 3; ++axis) {
      double mean = 0;
      for (size_t at = axis; at < numbers.size(); at += 3) mean += numbers[at];
      centre[static_cast<int>(axis)] = mean /= static_cast<double>(positions.size());
      for (size_t at = axis; at < numbers.size(); at += 3)
        spread += (numbers[at] - mean) * (numbers[at] - mean);
    }
    spread = std::sqrt(spread / static_cast<double>(positions.size()));
  }
};

// Empty unless the value is a list of numbers.
Eigen::VectorXd numbersOf(const Json& list) {
  if (!list.is_array() || !std::ranges::all_of(list, [](const Json& item) { return item.is_number(); }))
    return {};
  const auto numbers = list.get<std::vector<double>>();
  return Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers));
}

bool isNear(const Json& list, const Eigen::VectorXd& expected, double tolerance) {
  const Eigen::VectorXd numbers = numbersOf(list);
  return numbers.size() == expected.size() && (numbers - expected).norm() <= tolerance;
}

Skeleton recordedJoints(const Json& record) {
  Skeleton skeleton;
  const Json& joints = member(record, "joints");
  if (!joints.is_array()) return {};
  for (const Json& joint : joints) {
    const Eigen::VectorXf position = numbersOf(member(joint, "position")).cast<float>();
    const Eigen::VectorXf rotation = numbersOf(member(joint, "rotation")).cast<float>();
    if (!member(joint, "name").is_string() || !member(joint, "parent").is_number_integer() ||
        position.size() != 3 || rotation.size() != 4)
      return {};
    skeleton.push_back({joint["name"].get<std::string>(), joint["parent"].get<int>(), position,
                        Eigen::Quaternionf(rotation.data()).normalized()});
  }
  return skeleton;
}

// What a node holds for an animation's path when it states nothing. Null for weights.
Json defaultOf(const std::string& path) {
  if (path == "rotation") return {0, 0, 0, 1};
  if (path == "translation") return {0, 0, 0};
  return path == "scale" ? Json{1, 1, 1} : Json();
}

Json valueOf(const Json& node, const std::string& path) {
  return node.contains(path) ? node[path] : defaultOf(path);
}

bool isAlike(const Json& value, const Json& expected) {
  const Eigen::VectorXd numbers = numbersOf(expected);
  return numbers.size() > 0 && isNear(value, numbers, 1e-6 * numbers.norm());
}

bool isReadable(const Json& record) {
  const Json& version = member(record, "version");
  return version.is_number_integer() && version >= 1 && version <= kRecordVersion;
}

}  // namespace

const Json& findRecord(const Json& json) {
  static const Json none;
  const auto skins = items(json, "skins");
  const Json& record = skins.empty() ? none : member(member(skins[0], "extras"), kKey);
  return member(record, "version").is_number() ? record : none;
}

void putRecord(Json& json, Json record, std::span<const Vec3> positions, const Weights& weights) {
  const Fingerprint print(positions, weights);
  record["version"] = kRecordVersion;
  Json& check = record["fingerprint"];
  check["vertices"] = positions.size();
  check["weights"] = print.weights;
  for (const double moment : {print.centre.x(), print.centre.y(), print.centre.z(), print.spread})
    append(check, "moments", moment);
  Json& extras = json["skins"][0]["extras"];
  if (!extras.is_null() && !extras.is_object()) extras = {{"value", extras}};
  extras[kKey] = std::move(record);
}

void checkVersion(const Json& record) {
  if (member(record, "version") > kRecordVersion) {
    throw Error("NEWER_VERSION", "A newer Marrow saved it (format " + record["version"].dump() +
                                     "; this one reads " + std::to_string(kRecordVersion) +
                                     "). Update Marrow to go on with that work, or rig it afresh.");
  }
}

bool describes(const Json& record, const Skeleton& skeleton, std::span<const Vec3> positions,
               const Weights& weights) {
  if (!isReadable(record) || record.contains(kPosed)) return false;
  const Fingerprint print(positions, weights);
  const Json& check = member(record, "fingerprint");
  const Eigen::Vector4d moments(print.centre.x(), print.centre.y(), print.centre.z(), print.spread);
  return member(check, "vertices") == positions.size() && member(check, "weights") == print.weights &&
         isNear(member(check, "moments"), moments, 1e-5 * print.spread + 1e-6 * print.centre.norm()) &&
         areSameJoints(recordedJoints(record), skeleton);
}

bool areSameJoints(const Skeleton& a, const Skeleton& b) {
  Box box;
  for (const Joint& joint : b) box.extend(joint.position);
  return std::ranges::equal(a, b, [&](const Joint& one, const Joint& other) {
    const float tolerance = 1e-4f * box.sizes().norm() + 1e-5f * other.position.norm() + 1e-12f;
    return one.name == other.name && one.parent == other.parent &&
           (one.position - other.position).norm() <= tolerance &&
           one.rotation.angularDistance(other.rotation) < 1e-3f;
  });
}

void restInLastAnimation(Document& document, Json& record) {
  const GltfModel model = parseModel(document);
  Json& animation = document.json["animations"].back();
  for (const Json& channel : items(animation, "channels")) {
    const auto output = animation["samplers"][channel["sampler"].get<size_t>()]["output"].get<int>();
    const auto path = channel["target"]["path"].get<std::string>();
    const auto width = static_cast<int>(defaultOf(path).size());
    const Json posed = readFloats(model, output, std::max(width, 1), model.accessors[output].count);
    Json& node = document.json["nodes"][channel["target"]["node"].get<size_t>()];
    if (isAlike(posed, valueOf(node, path)) || posed == valueOf(node, path)) continue;
    Json change;
    change["node"] = channel["target"]["node"];
    change["path"] = path;
    change["rest"] = member(node, path);
    change["posed"] = node[path] = posed;
    append(record, kPosed, std::move(change));
  }
  animation.erase("channels");
  prune(document, std::vector(model.nodes.size(), true));
}

void restoreBindPose(Json& json) {
  const Json& record = findRecord(json);
  const Json changes = member(record, kPosed);
  if (!isReadable(record) || !changes.is_array()) return;
  const auto nodes = items(json, "nodes");
  const auto isIntact = [&](const Json& change) {
    const Json& node = member(change, "node");
    const Json& path = member(change, "path");
    const Json& rest = member(change, "rest");
    if (!node.is_number_unsigned() || node >= nodes.size() || !path.is_string()) return false;
    if (path != "weights" && defaultOf(path).is_null()) return false;
    const Json now = valueOf(nodes[node.get<size_t>()], path);
    return isAlike(now, member(change, "posed")) &&
           (rest.is_null() || numbersOf(rest).size() == numbersOf(now).size());
  };
  if (!std::ranges::all_of(changes, isIntact)) return;
  for (const Json& change : changes)
    setOrErase(nodes[change["node"].get<size_t>()], change["path"].get<std::string>().c_str(),
               member(change, "rest"));
  json["skins"][0]["extras"][kKey].erase(kPosed);
}

}  // namespace marrow
