#include "bindings/pose_values.h"

#include <algorithm>
#include <map>

#include "animation/clip.h"
#include "rig/joint_edits.h"

namespace marrow::js {
namespace {

bool isSame(const Joint& a, const Joint& b) {
  return a.name == b.name && a.parent == b.parent && a.position == b.position &&
         a.rotation.coeffs() == b.rotation.coeffs() && a.deforms == b.deforms;
}

}  // namespace

std::map<std::string, val> toMap(const val& record) {
  std::map<std::string, val> map;
  if (record.isUndefined()) return map;
  for (const val& entry : itemsOf(val::global("Object").call<val>("entries", record)))
    map.emplace(entry[0].as<std::string>(), entry[1]);
  return map;
}

val fromMap(const std::map<std::string, val>& map) {
  const val entries = val::array();
  for (const auto& [key, value] : map) entries.call<void>("push", val::array(std::vector{val(key), value}));
  return val::global("Object").call<val>("fromEntries", entries);
}

const Poser& poserOf(const val& figure) {
  static std::optional<Poser> last;
  Skeleton skeleton = toSkeleton(figure["joints"]);
  const Eigen::Matrix3f bodyFrame = toBodyFrame(figure["stance"]);
  if (!last || last->bodyFrame() != bodyFrame || !std::ranges::equal(last->skeleton(), skeleton, isSame))
    last.emplace(std::move(skeleton), bodyFrame);
  return *last;
}

Pose toPose(const val& pose, const Skeleton& skeleton) {
  Pose result = bindPose(skeleton);
  const std::map<std::string, val> rotations = toMap(pose["rotations"]);
  const std::vector<std::string> names = trackNames(skeleton);
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    const auto found = rotations.find(names[joint]);
    if (found != rotations.end()) result.rotations[joint] = toRotation(found->second);
  }
  result.offset = toOptionalPoint(pose["offset"]).value_or(Vec3::Zero());
  return result;
}

std::map<std::string, float> toBlendWeights(const val& pose) {
  std::map<std::string, float> weights;
  for (const auto& [name, weight] : toMap(pose["shapes"])) {
    if (!name.starts_with(kCorrectivePrefix)) weights.emplace(name, weight.as<float>());
  }
  return weights;
}

val fromPose(Pose pose, const Skeleton& skeleton, std::span<const Corrective> correctives,
             const val& shapes) {
  resetTwists(skeleton, pose);
  const std::vector<std::string> names = trackNames(skeleton);
  std::map<std::string, val> rotations;
  for (size_t joint = 0; joint < skeleton.size(); ++joint) {
    if (!pose.rotations[joint].vec().isZero(1e-6f))
      rotations.emplace(names[joint], fromVector(pose.rotations[joint].coeffs()));
  }
  std::map<std::string, val> weights = toMap(shapes);
  std::erase_if(weights, [](const auto& entry) { return entry.first.starts_with(kCorrectivePrefix); });
  for (const Corrective& corrective : correctives) {
    if (const float weight = corrective.weightAt(pose.rotations[corrective.joint]); weight > 1e-6f)
      weights.emplace(corrective.name, val(weight));
  }
  val result = val::object();
  result.set("rotations", fromMap(rotations));
  if (!pose.offset.isZero(0)) result.set("offset", fromVector(pose.offset));
  if (!weights.empty()) result.set("shapes", fromMap(weights));
  return result;
}

std::vector<Corrective> toCorrectives(const val& correctives, const Skeleton& skeleton) {
  std::vector<Corrective> result;
  for (const val& item : itemsOf(correctives)) {
    Corrective& corrective = result.emplace_back();
    corrective.name = item["name"].as<std::string>();
    corrective.joint = jointNamed(skeleton, item["joint"].as<std::string>());
    corrective.rotation = toRotation(item["turn"]);
    if (item["vertices"].isUndefined()) continue;
    corrective.vertices = toVector<uint32_t>(item["vertices"]);
    corrective.shifts = toPositions(item["shifts"]);
  }
  return result;
}

val fromCorrectives(std::span<const Corrective> correctives, const Skeleton& skeleton) {
  val result = val::array();
  for (const Corrective& corrective : correctives) {
    val item = val::object();
    item.set("name", corrective.name);
    item.set("joint", trackNames(skeleton)[corrective.joint]);
    item.set("turn", fromVector(corrective.rotation.coeffs()));
    item.set("vertices", copyOf<uint32_t>(corrective.vertices));
    item.set("shifts", fromPositions(corrective.shifts));
    result.call<void>("push", item);
  }
  return result;
}

}  // namespace marrow::js
