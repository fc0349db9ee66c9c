#include "bindings/values.h"

#include "pose/twist.h"

namespace marrow::js {
namespace {

std::optional<Picture> toOptionalPicture(const val& picture) {
  return picture.isUndefined() ? std::nullopt : std::optional(toPicture(picture));
}

Move toMove(const val& move) {
  return {toRows<DualQuaternion>(move["pose"]), toWeights(move),
          Eigen::Affine3d(Eigen::Matrix4d(toVector<double>(move["placement"]).data())),
          move["before"].isUndefined() ? nullptr : std::make_shared<const Move>(toMove(move["before"]))};
}

val fromMove(const Move& move) {
  val result = fromWeights(move.weights);
  result.set("pose", fromRows<DualQuaternion>(move.pose));
  result.set("placement", fromVector(move.placement.matrix()));
  return result;
}

std::vector<Flaw> toFlaws(const val& flaws) {
  std::vector<Flaw> result;
  for (const val& flaw : itemsOf(flaws)) {
    result.push_back(
        {flaw["message"].as<std::string>(), toPoint(flaw["centre"]), flaw["radius"].as<float>()});
  }
  return result;
}

}  // namespace

Picture toPicture(const val& picture) {
  return {picture["id"].as<int>(), picture["size"].as<size_t>(), picture["mimeType"].as<std::string>()};
}

std::vector<val> itemsOf(const val& array) {
  return emscripten::vecFromJSArray<val>(array);
}

std::string_view asText(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Vec3 toPoint(const val& xyz) {
  return Vec3(toVector<float>(xyz).data());
}

std::optional<Vec3> toOptionalPoint(const val& xyz) {
  if (xyz.isUndefined()) return std::nullopt;
  return toPoint(xyz);
}

Eigen::Quaternionf toRotation(const val& xyzw) {
  return Eigen::Quaternionf(toVector<float>(xyzw).data()).normalized();
}

Eigen::Matrix3f toBodyFrame(const val& columns) {
  return Eigen::Matrix3f(toVector<float>(columns).data());
}

GltfParts toGltfParts(const val& parts) {
  GltfParts result;
  result.json = parts["json"].as<std::string>();
  for (const val& view : itemsOf(parts["views"])) result.views.push_back(toVector<uint8_t>(view));
  for (const val& picture : itemsOf(parts["pictures"])) result.pictures.push_back(toOptionalPicture(picture));
  for (const val& item : itemsOf(parts["decoded"])) {
    result.decoded.push_back({item["mesh"].as<size_t>(), item["primitive"].as<size_t>(),
                              item["attribute"].as<std::string>(), item["count"].as<size_t>(),
                              toVector<uint8_t>(item["bytes"])});
  }
  return result;
}

FitHints toHints(const val& hints) {
  FitHints result;
  if (!hints["humanoid"].isUndefined()) result.humanoid = hints["humanoid"].as<bool>();
  result.up = toOptionalPoint(hints["up"]);
  result.front = toOptionalPoint(hints["front"]);
  if (!hints["fingers"].isUndefined()) result.fingers = hints["fingers"].as<int>();
  return result;
}

Skeleton toSkeleton(const val& joints) {
  Skeleton skeleton;
  for (const val& joint : itemsOf(joints)) {
    skeleton.push_back({joint["name"].as<std::string>(), joint["parent"].as<int>(),
                        toPoint(joint["position"]), toRotation(joint["rotation"]),
                        joint["deforms"].as<bool>()});
  }
  return skeleton;
}

Weights toWeights(const val& rig) {
  return {rig["influences"].as<int>(), toVector<uint16_t>(rig["skinIndices"]),
          toVector<float>(rig["skinWeights"])};
}

FittedSkeleton toFit(const val& fit) {
  FittedSkeleton result;
  result.skeleton = toSkeleton(fit["joints"]);
  result.humanoid = fit["humanoid"].isTrue();
  result.bodyFrame = toBodyFrame(fit["stance"]);
  result.isStandard = fit["isStandard"].isTrue();
  return result;
}

FinishOptions toFinishOptions(const val& options) {
  const auto is = [&](const char* key, const char* value) { return options[key] == val(value); };
  FinishOptions result;
  if (is("names", "unreal")) result.names = NameStyle::Unreal;
  if (is("names", "vrm")) result.names = NameStyle::Vrm;
  if (is("names", "godot")) result.names = NameStyle::Godot;
  if (is("names", "blender")) result.names = NameStyle::Blender;
  if (is("rest", "t")) result.rest = Rest::T;
  if (is("rest", "a")) result.rest = Rest::A;
  result.upright = options["upright"].isTrue();
  if (!options["height"].isUndefined()) result.height = options["height"].as<float>();
  result.twist = options["twist"].isTrue();
  result.lifeSize = options["lifeSize"].isTrue();
  result.root = options["root"].isTrue();
  result.mannequin = options["mannequin"].isTrue();
  return result;
}

std::vector<Vec3> toPositions(const val& xyz) {
  return toRows<Vec3>(xyz);
}

RigSetting toRigSetting(const val& rig) {
  RigSetting setting;
  if (!rig["move"].isUndefined()) setting.move = toMove(rig["move"]);
  if (!rig["armature"].isUndefined()) setting.armature = toMatrix(rig["armature"]);
  return setting;
}

Eigen::Matrix3d toMatrix(const val& numbers) {
  return Eigen::Matrix3d(toVector<double>(numbers).data());
}

val fromSkeleton(const Skeleton& skeleton) {
  val joints = val::array();
  for (const Joint& joint : skeleton) {
    val item = val::object();
    item.set("name", joint.name);
    item.set("parent", joint.parent);
    item.set("position", fromVector(joint.position));
    item.set("rotation", fromVector(joint.rotation.coeffs()));
    item.set("deforms", joint.deforms);
    joints.call<void>("push", item);
  }
  return joints;
}

val fromWeights(const Weights& weights) {
  val result = val::object();
  result.set("influences", weights.influences);
  result.set("skinIndices", copyOf<uint16_t>(weights.joints));
  result.set("skinWeights", copyOf<float>(weights.amounts));
  return result;
}

val fromFit(const FittedSkeleton& fit) {
  val result = val::object();
  result.set("joints", fromSkeleton(fit.skeleton));
  result.set("humanoid", fit.humanoid);
  result.set("plan", fit.plan);
  result.set("up", fromVector(fit.up));
  result.set("front", fromVector(fit.front));
  result.set("stance", fromVector(fit.bodyFrame));
  result.set("isStandard", fit.isStandard);
  result.set("confidence", fit.confidence);
  result.set("warnings", fromStrings(fit.warnings));
  return result;
}

val fromPositions(std::span<const Vec3> positions) {
  return fromRows(positions);
}

val fromFlaws(const std::vector<Flaw>& flaws) {
  val result = val::array();
  for (const Flaw& flaw : flaws) {
    val item = val::object();
    item.set("message", flaw.message);
    item.set("centre", fromVector(flaw.centre));
    item.set("radius", flaw.radius);
    result.call<void>("push", item);
  }
  return result;
}

val fromFinished(const FinishedRig& rig, const Mesh& mesh, const val& flaws) {
  val result = fromWeights(rig.weights);
  result.set("joints", fromSkeleton(rig.skeleton));
  if (!rig.move) return result;
  std::vector<Flaw> moved = toFlaws(flaws);
  for (Flaw& flaw : moved) moveFlaw(flaw, mesh, *rig.move);
  result.set("flaws", fromFlaws(moved));
  result.set("move", fromMove(*rig.move));
  result.set("positions", fromPositions(rig.positions));
  return result;
}

val fromMatrix(const Eigen::Matrix3d& matrix) {
  return fromVector(matrix);
}

val fromTwists(const Skeleton& skeleton) {
  val twists = val::array();
  for (const Twist& twist : findTwists(skeleton)) {
    val item = val::object();
    item.set("joint", twist.joint);
    item.set("source", twist.source);
    item.set("share", twist.share);
    if (twist.axis != Vec3::UnitY()) item.set("axis", fromVector(twist.axis));
    twists.call<void>("push", item);
  }
  return twists;
}

val fromStrings(const std::vector<std::string>& strings) {
  return val::array(strings);
}

val fromGlb(const Glb& glb, const val& pictures) {
  val file = val::global("Uint8Array").new_(static_cast<double>(glb.size));
  for (const Glb::Piece& piece : glb.pieces) {
    file.call<void>("set", piece.bytes ? viewOf<uint8_t>(*piece.bytes) : pictures[piece.picture],
                    static_cast<double>(piece.offset));
  }
  return file;
}

std::optional<std::string> ScriptedSideFiles::library(const std::string& name, bool required) {
  const val bytes = files_.call<val>("library", name, required);
  if (bytes.isUndefined()) return std::nullopt;
  return std::string(asText(toVector<uint8_t>(bytes)));
}

std::optional<Picture> ScriptedSideFiles::picture(const std::string& name, const std::string& library) {
  return toOptionalPicture(files_.call<val>("picture", name, library));
}

}  // namespace marrow::js
