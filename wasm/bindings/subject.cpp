// The core as web/ sees it: one opened model, and the stages that run on it.
#include <emscripten/bind.h>

#include <optional>

#include "bindings/values.h"
#include "io/limits.h"
#include "io/obj.h"
#include "io/ply.h"
#include "io/stl.h"
#include "io/surface.h"
#include "io/write.h"
#include "skin/bind.h"
#include "skin/linear_blend.h"

namespace marrow::js {
namespace {

// `own` in a request selects the file's own skeleton, and the mesh in that skeleton's bind pose.
class Subject {
 public:
  // Returns `{ value }` or `{ code, message }`. An exception that left WASM would leak its stack.
  val call(const std::string& stage, const val& request) {
    val outcome = val::object();
    const auto fail = [&](const Error& error) {
      outcome.set("code", error.code());
      outcome.set("message", std::string(error.what()));
    };
    try {
      outcome.set("value", run(stage, request));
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
    if (stage == "fit") return fromFit(fitSkeleton(solid(isOwn(request)), toHints(request)));
    if (stage == "ownSkeleton") return skeletonWithWarnings(own().skeleton, own().warnings);
    if (stage == "adopt") return adopt(request);
    if (stage == "bind") return bind(request);
    if (stage == "pose") return pose(request);
    if (stage == "write") return write(request);
    if (stage == "solid") solid(isOwn(request));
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

  const Mesh& mesh(bool forOwn) {
    if (!forOwn) return asset_.mesh;
    const std::optional<Mesh>& posed = own().mesh;
    return posed ? *posed : asset_.mesh;
  }

  const Solid& solid(bool forOwn) {
    const Mesh& source = mesh(forOwn);
    std::optional<Solid>& built = &source == &asset_.mesh ? solid_ : ownSolid_;
    if (!built) built = buildSolid(source);
    return *built;
  }

  // Readies a skeleton to replace the file's own.
  [[nodiscard]] val adopt(const val& request) const {
    Skeleton skeleton = toSkeleton(request["joints"]);
    kJointLimit.check(skeleton.size());
    const OldRig old = findOldRig(asset_);
    makeNamesUnique(asset_, old, skeleton);
    return skeletonWithWarnings(skeleton, old.warnings);
  }

  val bind(const val& request) {
    const bool forOwn = isOwn(request);
    Weights weights =
        bindSkin(mesh(forOwn), solid(forOwn), toSkeleton(request["joints"]), request["influences"].as<int>());
    if (forOwn) pinProps(asset_, own(), weights);
    return fromWeights(weights);
  }

  // A model given by its path is read again after a cancelled call.
  [[nodiscard]] Weights weightsOf(const val& request) const {
    Weights weights = toWeights(request);
    if (weights.amounts.size() != asset_.mesh.positions.size() * weights.influences) {
      throw Error("INVALID_FILE", "It has changed since it was rigged. Open it again.");
    }
    return weights;
  }

  val pose(const val& request) {
    const std::vector<float> xyzw = toVector<float>(request["turns"]);
    std::vector<Eigen::Quaternionf> turns;
    for (size_t i = 0; i < xyzw.size(); i += 4) turns.emplace_back(&xyzw[i]);
    const std::vector<Vec3> posed = blendPositions(mesh(isOwn(request)).positions, weightsOf(request),
                                                   poseSkeleton(toSkeleton(request["joints"]), turns));
    return copyOf<float>({posed.front().data(), 3 * posed.size()});
  }

  val write(const val& request) {
    Document rigged = isOwn(request) ? withNewWeights(asset_, own(), weightsOf(request))
                                     : withNewRig(asset_, toSkeleton(request["joints"]), weightsOf(request));
    return fromGlb(packGlb(std::move(rigged)), request["pictures"]);
  }

  Asset asset_;
  std::optional<OwnSkin> own_;
  std::optional<Solid> solid_;
  std::optional<Solid> ownSolid_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(marrow) {
  emscripten::class_<Subject>("Subject").constructor<>().function("call", &Subject::call);
}

}  // namespace marrow::js
