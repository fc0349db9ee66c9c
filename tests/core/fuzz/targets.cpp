#include "fuzz/targets.h"

#include <stdexcept>

#include "asset/chosen_clips.h"
#include "asset/materials.h"
#include "asset/morphs.h"
#include "asset/own_weights.h"
#include "asset/record.h"
#include "asset/sequences.h"
#include "asset/skeleton_file.h"
#include "asset/write.h"
#include "formats/bvh/bvh.h"
#include "formats/fbx/read.h"
#include "formats/fbx/write.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/samples.h"
#include "formats/splat/packed.h"
#include "formats/stl/stl.h"
#include "formats/vrm/vrm.h"
#include "fuzz/seeds.h"
#include "gltf/splats.h"

namespace marrow::fuzz {
namespace {

template <class Step>
bool accepts(const Step& step) {
  try {
    step();
    return true;
  } catch (const Error&) {
    return false;
  } catch (const Json::exception&) {
    return false;
  }
}

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

void requireSound(const Mesh& mesh) {
  for (const Vec3& position : mesh.positions) require(position.allFinite(), "positions are finite");
  for (const Triangle& triangle : mesh.triangles)
    require(std::ranges::max(triangle) < mesh.positions.size(), "corners are vertices");
}

void requireSound(const Skeleton& skeleton) {
  for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
    require(skeleton[joint].parent < joint, "parents come first");
    require(skeleton[joint].position.allFinite() && skeleton[joint].rotation.coeffs().allFinite(),
            "joints are finite");
  }
}

void requireSound(Recording recording) {
  requireSound(recording.skeleton);
  require(!recording.takes.empty(), "there is a take");
  for (const Take& take : recording.takes) {
    require(!take.times.empty() && take.times.size() == take.frames.size(), "each time has a frame");
    for (const Snapshot& frame : take.frames) {
      for (const Vec3& position : frame.positions) require(position.allFinite(), "frames are finite");
    }
  }
  standRecording(recording);
}

// A few bytes can ask for millions of zeros or frames. Within the limits that is a long job, and no fault.
bool isLongJob(const Document& document) {
  return std::ranges::any_of(items(document.json, "accessors"), [](const Json& accessor) {
    return member(accessor, "count") > 5000 && member(accessor, "count") <= kVertexLimit.most;
  });
}

Asset open(Document document) {
  if (isLongJob(document)) throw noTriangles();
  restoreBindPose(document.json);
  Asset asset = openAsset(std::move(document));
  requireSound(asset.mesh);
  if (asset.mesh.triangles.empty()) gatherSplats(asset, asset.tree.worlds, nullptr, true);
  return asset;
}

Weights rigidWeights(const Asset& asset) {
  const size_t slots = 4 * asset.mesh.positions.size();
  Weights weights{4, std::vector<uint16_t>(slots), std::vector<float>(slots)};
  for (size_t slot = 0; slot < slots; slot += 4) weights.amounts[slot] = 1;
  return weights;
}

Document rig(const Asset& asset, const RigSetting& setting = {}, const Additions& additions = {}) {
  return withNewRig(asset, {Joint{.name = "Hips"}}, rigidWeights(asset), setting, additions);
}

void convert(Document document) {
  packGlb(rig(open(std::move(document))));
}

void toFbx(Document rigged) {
  Notices notices;
  writeFbx(std::move(rigged), {}, notices);
}

std::vector<Corrective> oneCorrective() {
  return {{std::string(kCorrectivePrefix) + "a", 0, Eigen::Quaternionf(0, 1, 0, 0), {0}, {Vec3::Ones()}}};
}

// As `skin`, resumed work and the exports do.
void keepRig(const Asset& asset, bool exports) {
  const OwnSkin own = readOwnSkin(asset);
  requireSound(own.skeleton);
  if (own.mesh) requireSound(*own.mesh);
  const Json& record = findRecord(asset.document.json);
  checkVersion(record);
  Weights weights = readOwnWeights(asset, own).value_or(rigidWeights(asset));
  for (const uint16_t joint : weights.joints) require(joint < own.skeleton.size(), "weights are on joints");
  for (const float amount : weights.amounts) require(amount >= 0 && amount <= 1.001F, "weights are shares");
  describes(record, own.skeleton, asset.mesh.positions, weights);
  pinProps(asset, own, weights);
  const std::vector<Corrective> correctives = oneCorrective();
  std::optional<ClipChoice> clips;
  accepts([&] { clips.emplace(asset, &own, true, readSkeletonClips(asset, own)); });
  Document written =
      withNewWeights(asset, own, weights, {correctives, clips ? clips->dropped() : std::vector<bool>()});
  if (clips) std::move(*clips).write(written, own.skeleton, correctives);
  putRecord(written.json, Json::object(), asset.mesh.positions, weights);
  if (!exports) {
    packGlb(std::move(written));
    return;
  }
  accepts([&] { toFbx(written); });
  accepts([&] { packGlb(toVrm(std::move(written), {Json::object(), Eigen::Matrix3f::Identity()})); });
}

void useRig(Document document, bool exports) {
  if (isLongJob(document)) return;
  accepts([&] { requireSound(readSkeletonFile(document).skeleton); });
  accepts([&] { requireSound(readRecording(document, std::nullopt)); });
  const Asset asset = open(std::move(document));
  accepts([&] { keepRig(asset, exports); });
}

bool obj(std::string_view input) {
  const std::vector<std::string_view> pieces = split(input);
  samples::Files files;
  files.libraries["a.mtl"] = pieces.back();
  return accepts([&] { convert(readObj(pieces[0], "model", files)); });
}

bool stl(std::string_view input) {
  return accepts([&] { convert(readStl(input, "model")); });
}

bool ply(std::string_view input) {
  samples::Files files;
  return accepts([&] { convert(readPly(input, "model", files)); });
}

bool splat(std::string_view input) {
  return accepts([&] {
    convert(splatDocument("scan", input.starts_with("NGSP") ? readSpz(input) : readSplatRows(input)));
  });
}

bool bvh(std::string_view input) {
  return accepts([&] { requireSound(readBvh(input, "take")); });
}

bool fbx(std::string_view input) {
  samples::Files files;
  const auto embed = [](const std::string& /*name*/, std::span<const uint8_t> bytes) {
    require(!Bytes(bytes.begin(), bytes.end()).empty(), "a picture has bytes");
  };
  const std::span bytes(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  return accepts([&] { useRig(readFbx(bytes, "model", files, embed), false); });
}

// As `rig`, `picture` and `discover` do.
bool gltf(std::string_view input) {
  return accepts([&] {
    const Asset asset = open(readGltf(gltfPartsOf(input)));
    std::vector<Vec3> positions = asset.mesh.positions;
    accepts([&] {
      for (const auto& [name, weight] : listBlendShapes(asset))
        applyMorphs(asset, asset.tree.worlds, {{name, 1}}, positions);
    });
    accepts([&] { readMeshMaterials(asset); });
    accepts([&] { readSequences(asset, std::array{0U}); });
    RigSetting upright;
    if (input.size() % 2 == 0) upright.move.emplace().placement = Eigen::Scaling(2.0);
    Document rigged = rig(asset, upright, {oneCorrective(), {}});
    if (input.size() % 3 == 0) accepts([&] { toFbx(rigged); });
    packGlb(std::move(rigged));
  });
}

bool gltfRig(std::string_view input) {
  return accepts([&] { useRig(readGltf(gltfPartsOf(input)), input.size() % 3 == 0); });
}

}  // namespace

bool rewrites(std::string_view gltf) {
  return accepts([&] {
    const Asset asset = open(readGltf(gltfPartsOf(gltf)));
    packGlb(rig(asset));
    packGlb(withNewWeights(asset, readOwnSkin(asset), rigidWeights(asset)));
  });
}

std::span<const Target> targets() {
  static constexpr std::array<Target, 8> kTargets{{{"obj", obj, objSeeds},
                                                   {"stl", stl, stlSeeds},
                                                   {"ply", ply, plySeeds},
                                                   {"splat", splat, splatSeeds},
                                                   {"bvh", bvh, bvhSeeds},
                                                   {"fbx", fbx, fbxSeeds},
                                                   {"gltf", gltf, gltfSeeds},
                                                   {"gltf-rig", gltfRig, gltfSeeds}}};
  return kTargets;
}

}  // namespace marrow::fuzz
