// The core as web/ sees it: one opened model, and the stages that run on it.
#include <emscripten/bind.h>

#include <optional>

#include "bindings/body.h"
#include "bindings/networks.h"
#include "bindings/values.h"
#include "io/limits.h"
#include "io/obj.h"
#include "io/ply.h"
#include "io/skeleton_file.h"
#include "io/stl.h"
#include "io/surface.h"
#include "io/write.h"
#include "motion/graft.h"
#include "motion/twist.h"
#include "skeleton/recognise.h"
#include "skeleton/standard_bones.h"
#include "skin/bind.h"
#include "skin/face_joints.h"
#include "skin/linear_blend.h"

namespace marrow::js {
namespace {

// A standard head says which way it looks, however the body stands.
void addFace(const Solid& solid, FittedSkeleton& fitted) {
  Eigen::Matrix3f axes = fitted.stance;
  for (const Joint& joint : fitted.skeleton) {
    if (findStandardBone(joint.name) == findStandardBone("Head")) axes = joint.rotation;
  }
  fitted.skeleton = withFaceJoints(solid, std::move(fitted.skeleton), axes.col(1), axes.col(2));
}

// `own` in a request selects the file's own skeleton, and the mesh in that skeleton's bind pose.
// `positions` selects the mesh as `finish` moved it.
class Subject {
 public:
  // Returns `{ value }`, `{ question }` or `{ code, message }`. An exception that left WASM would leak its
  // stack.
  val call(const std::string& stage, const val& request) {
    val outcome = val::object();
    const auto fail = [&](const Error& error) {
      outcome.set("code", error.code());
      outcome.set("message", std::string(error.what()));
    };
    try {
      outcome.set("value", run(stage, request));
    } catch (const Question& question) {
      outcome.set("question", fromQuestion(question));
    } catch (const Error& error) {
      fail(error);
    } catch (const Json::exception& error) {
      const std::string what = error.what();
      fail(damaged("its JSON is not valid glTF (" + what.substr(what.find("] ") + 2) + ")"));
    } catch (const std::bad_alloc&) {
      fail({"OUT_OF_MEMORY", "There is not enough memory for it. Decimate it first."});
    }
    return outcome;
  }

 private:
  val run(const std::string& stage, const val& request) {
    if (stage == "open") return open(request);
    if (stage == "fit") return fit(request);
    if (stage == "ownSkeleton") return skeletonWithWarnings(own().skeleton, own().warnings);
    if (stage == "adopt") return adopt(request);
    if (stage == "bind") return bind(request);
    if (stage == "finish") return finish(request);
    if (stage == "readSkeleton") return readSkeleton(request);
    if (stage == "graft") return graft(request);
    if (stage == "twists") return fromTwists(toSkeleton(request["joints"]));
    if (stage == "pose") return pose(request);
    if (stage == "write") return write(request);
    if (stage == "solid") bodyOf(request).solid();
    return val::undefined();
  }

  static bool isOwn(const val& request) { return request["own"].isTrue(); }

  static Document read(const val& request) {
    const auto format = request["format"].as<std::string>();
    if (format == "gltf") return readGltf(toGltfParts(request));
    const auto name = request["name"].as<std::string>();
    if (format == "arrays")
      return documentOf(name, toVector<float>(request["positions"]), toVector<uint32_t>(request["indices"]));
    const Bytes bytes = toVector<uint8_t>(request["bytes"]);
    ScriptedSideFiles files(request["sideFiles"]);
    if (format == "obj") return readObj(asText(bytes), name, files);
    return format == "ply" ? readPly(asText(bytes), name, files) : readStl(asText(bytes), name);
  }

  static val skeletonWithWarnings(const Skeleton& skeleton, const std::vector<std::string>& warnings) {
    val result = val::object();
    result.set("joints", fromSkeleton(skeleton));
    result.set("warnings", fromStrings(warnings));
    return result;
  }

  val open(const val& request) {
    asset_ = openAsset(read(request));
    val summary = val::object();
    summary.set("vertexCount", asset_.mesh.positions.size());
    summary.set("triangleCount", asset_.mesh.triangles.size());
    summary.set("hasSkeleton", !asset_.model.skins.empty());
    summary.set("warnings", fromStrings(asset_.document.warnings));
    return summary;
  }

  const OwnSkin& own() {
    if (!own_) own_ = readOwnSkin(asset_);
    return *own_;
  }

  Body& bodyOf(const val& request) {
    if (!request["positions"].isUndefined()) return movedTo(toPositions(request["positions"]));
    if (!isOwn(request)) return shown_;
    const std::optional<Mesh>& inBindPose = own().mesh;
    if (!inBindPose) return shown_;
    if (!bound_) bound_.emplace(*inBindPose);
    return *bound_;
  }

  Body& movedTo(std::vector<Vec3> positions) {
    checkUnchanged(positions.size());
    if (!moved_ || positions != movedMesh_.positions) {
      movedMesh_ = {std::move(positions), asset_.mesh.triangles};
      moved_.emplace(movedMesh_);
    }
    return *moved_;
  }

  // A model given by its path is read again after a cancelled call.
  void checkUnchanged(size_t vertexCount) const {
    if (vertexCount != asset_.mesh.positions.size())
      throw Error("INVALID_FILE", "It has changed since it was rigged. Open it again.");
  }

  [[nodiscard]] Weights weightsOf(const val& request) const {
    Weights weights = toWeights(request);
    checkUnchanged(weights.amounts.size() / weights.influences);
    return weights;
  }

  val fit(const val& request) {
    Body& body = bodyOf(request);
    const bool needsJoints = request["needsJoints"].isTrue();
    const FitHints hints = toHints(request);
    const val answers = request["answers"];
    const auto learned = needsJoints ? recogniseSkeleton : describeBody;
    FittedSkeleton fitted = answers.isUndefined()
                                ? fitSkeleton(body.solid(), hints)
                                : learned(body.solid(), body.cloud(), hints, replay(answers));
    if (needsJoints) addFace(body.solid(), fitted);
    return fromFit(fitted);
  }

  // Readies a skeleton to replace the file's own.
  [[nodiscard]] val adopt(const val& request) const {
    Skeleton skeleton = toSkeleton(request["joints"]);
    kJointLimit.check(skeleton.size());
    const OldRig old = findOldRig(asset_);
    makeNamesUnique(asset_, old, skeleton);
    return skeletonWithWarnings(skeleton, old.warnings);
  }

  // The skin stage knows nothing of twist bones.
  val bind(const val& request) {
    Body& body = bodyOf(request);
    const Skeleton skeleton = toSkeleton(request["joints"]);
    std::vector<uint16_t> kept;
    const Skeleton plain = withoutTwists(skeleton, kept);
    const int influences = request["influences"].as<int>();
    const val answers = request["answers"];
    Weights weights = answers.isUndefined() ? bindSkin(body.mesh(), body.solid(), plain, influences)
                                            : finishSkin(body.mesh(), body.solid(),
                                                         body.skinProblem(plain, !answers[0].isUndefined()),
                                                         replay(answers), influences);
    const Verdict verdict = judgeSkin(body.solid(), plain, weights);
    for (uint16_t& joint : weights.joints) joint = kept[joint];
    shareWithTwists(skeleton, body.mesh().positions, weights);
    if (isOwn(request)) pinProps(asset_, own(), weights);
    val result = fromWeights(weights);
    result.set("flaws", fromFlaws(verdict.flaws));
    result.set("quality", verdict.quality);
    return result;
  }

  val finish(const val& request) {
    const FinishedRig rig =
        finishRig(asset_.mesh, shown_.solid(), toFit(request), weightsOf(request), toFinishOptions(request));
    val result = fromWeights(rig.weights);
    result.set("joints", fromSkeleton(rig.skeleton));
    if (rig.move) {
      std::vector<Flaw> flaws = toFlaws(request["flaws"]);
      for (Flaw& flaw : flaws) moveFlaw(flaw, asset_.mesh, *rig.move);
      result.set("flaws", fromFlaws(flaws));
      result.set("move", fromMove(*rig.move));
      result.set("positions", fromPositions(rig.positions));
    }
    return result;
  }

  static val readSkeleton(const val& request) {
    const SkeletonFile file = readSkeletonFile(read(request));
    val result = val::object();
    result.set("joints", fromSkeleton(file.skeleton));
    result.set("armature", fromMatrix(file.armature));
    return result;
  }

  val graft(const val& request) {
    Body& body = bodyOf(request);
    const FittedSkeleton fitted = toFit(request);
    const Skeleton given = toSkeleton(request["given"]["joints"]);
    const std::optional<Roles> roles = fitted.isStandard ? findRoles(given) : std::nullopt;
    const Graft graft = roles ? graftByRoles(given, *roles, fitted, body.mesh().positions, weightsOf(request))
                              : graftByShape(given, fitted, body.solid());
    val result = val::object();
    result.set("joints", fromSkeleton(graft.skeleton));
    result.set("armature", fromMatrix(graft.turn.cast<double>() * toMatrix(request["given"]["armature"])));
    result.set("byName", roles.has_value());
    return result;
  }

  val pose(const val& request) {
    const std::vector<float> xyzw = toVector<float>(request["turns"]);
    std::vector<Eigen::Quaternionf> turns;
    for (size_t i = 0; i < xyzw.size(); i += 4) turns.emplace_back(&xyzw[i]);
    const Skeleton skeleton = toSkeleton(request["joints"]);
    driveTwists(skeleton, turns);
    return fromPositions(
        blendPositions(bodyOf(request).mesh().positions, weightsOf(request), poseSkeleton(skeleton, turns)));
  }

  val write(const val& request) {
    Document rigged = isOwn(request) ? withNewWeights(asset_, own(), weightsOf(request))
                                     : withNewRig(asset_, toSkeleton(request["joints"]), weightsOf(request),
                                                  toRigSetting(request));
    return fromGlb(packGlb(std::move(rigged)), request["pictures"]);
  }

  Asset asset_;
  std::optional<OwnSkin> own_;
  Mesh movedMesh_;
  Body shown_{asset_.mesh};
  std::optional<Body> bound_;  // in its own skeleton's bind pose
  std::optional<Body> moved_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(marrow) {
  emscripten::class_<Subject>("Subject").constructor<>().function("call", &Subject::call);
}

}  // namespace marrow::js
