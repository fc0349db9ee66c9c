#include "asset/clips.h"
#include "asset/record.h"
#include "asset/write.h"
#include "formats/samples.h"
#include "fuzz/seeds.h"
#include "gltf/splats.h"
#include "gltf/surface.h"

namespace marrow::fuzz {
namespace {

using samples::packed;

// A posed, skinned, morphing triangle with an instanced copy, all drawn from one run of floats.
constexpr const char* kPosed = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0,1]}],
"nodes":[{"mesh":0,"skin":0},{"children":[2,3],"scale":[-1,2,1]},{"translation":[0,1,0]},
{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}],
"skins":[{"joints":[1,2],"inverseBindMatrices":3,"skeleton":1}],
"meshes":[{"weights":[1],"primitives":[{"mode":4,"indices":2,"targets":[{"POSITION":4}],
"attributes":{"POSITION":0,"NORMAL":0,"TANGENT":1,"JOINTS_0":1,"WEIGHTS_0":1}}]}],
"animations":[{"samplers":[{"input":2,"output":0}],"channels":[{"sampler":0,"target":{"node":3,"path":"weights"}}]}],
"images":[{},{}],"textures":[{"source":0},{"source":1}],"materials":[{"normalTexture":{"index":1}}],
"bufferViews":[{"byteStride":16},{},{}],
"accessors":[{"bufferView":0,"byteOffset":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"componentType":5126,"count":3,"type":"VEC4"},{"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"},
{"bufferView":2,"componentType":5126,"count":2,"type":"MAT4"},{"componentType":5126,"count":3,"type":"VEC3",
"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}}}]})";

// Two skins, a prop, every kind of key, and extensions that point into the lists that Marrow edits.
constexpr const char* kBusy = R"({"scenes":[{"nodes":[0,1,5]},{"nodes":[1]}],
"extensionsUsed":["KHR_draco_mesh_compression","VRM"],"extensions":{"VRM":{},"OTHER_thing":{"node":2}},
"nodes":[{"mesh":0,"skin":0,"weights":[0.5]},{"name":"Hips","children":[2,3],"rotation":[0,1,0,0]},
{"name":"Head_end","matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1],"children":[4]},{"name":"Tail"},
{"mesh":1,"camera":0,"translation":[1,0,0],"extensions":{"KHR_lights_punctual":{"light":0}}},{"mesh":0,"skin":1}],
"skins":[{"joints":[1,2],"inverseBindMatrices":3},{"joints":[3,1]}],"buffers":[{"uri":"a"}],
"meshes":[{"extras":{"targetNames":["marrow_corrective_a"]},"primitives":[{"mode":5,"material":0,
"targets":[{"POSITION":0,"NORMAL":0}],"attributes":{"POSITION":0,"COLOR_0":0,"TEXCOORD_0":5,"JOINTS_0":2,"WEIGHTS_0":1}},
{"mode":1,"attributes":{"POSITION":0}}]},
{"primitives":[{"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{},"FB_ngon_encoding":{}}}]}],
"animations":[{"name":"a","samplers":[{"input":4,"output":0},{"input":4,"output":4,"interpolation":"STEP"},
{"input":6,"output":1,"interpolation":"CUBICSPLINE"}],"channels":[{"sampler":0,"target":{"node":1,"path":"translation"}},
{"sampler":1,"target":{"node":0,"path":"weights"}},{"sampler":2,"target":{"node":2,"path":"rotation"}},
{"sampler":0,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/4/scale"}}}}]}],
"images":[{},{}],"samplers":[{"wrapS":33071}],"textures":[{"source":0,"sampler":0},{"source":1}],
"materials":[{"alphaMode":"MASK","normalTexture":{"index":1},"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,1],
"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,2],"rotation":1}}}}}],
"bufferViews":[{},{},{}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"componentType":5126,"count":3,"type":"VEC4"},{"bufferView":1,"componentType":5121,"count":3,"type":"VEC4"},
{"bufferView":0,"componentType":5126,"count":2,"type":"MAT4"},{"bufferView":2,"componentType":5126,"count":3,"type":"SCALAR"},
{"bufferView":1,"componentType":5122,"normalized":true,"count":3,"type":"VEC2"},
{"bufferView":2,"componentType":5126,"count":1,"type":"SCALAR"}]})";

std::string joined(std::initializer_list<std::string> pieces) {
  std::string input;
  for (const std::string& piece : pieces) input.append(input.empty() ? "" : kBetween).append(piece);
  return input;
}

std::string inputOf(const Document& document) {
  std::string input = document.json.dump();
  for (const auto& view : document.views) input.append(kBetween).append(view->begin(), view->end());
  return input;
}

Document rigged(std::initializer_list<Joint> joints, bool isPosed) {
  const Skeleton skeleton = joints;
  std::vector<float> xyz;
  std::vector<uint32_t> indices;
  Weights weights;
  Json record;
  for (const Joint& joint : skeleton) {
    const auto index = static_cast<uint16_t>(&joint - skeleton.data());
    for (int corner = 0; corner < 3; ++corner) {
      for (const float value : Vec3(joint.position + Vec3::Unit(corner))) xyz.push_back(value);
      indices.push_back(indices.size());
      weights.joints.insert(weights.joints.end(), {index, 0, 0, 0});
      weights.amounts.insert(weights.amounts.end(), {1, 0, 0, 0});
    }
    append(record, "joints",
           {{"name", joint.name},
            {"parent", joint.parent},
            {"position", {joint.position.x(), joint.position.y(), joint.position.z()}},
            {"rotation", {0, 0, 0, 1}}});
  }
  const Asset asset = openAsset(documentOf("body", xyz, indices));
  Document document = withNewRig(asset, skeleton, weights);
  const Eigen::Quaternionf rotation(0.8F, 0.6F, 0, 0);
  const std::array clips{Clip{"bow", {0, 0.1F}, {{"Spine", {rotation, rotation.inverse()}}}, {}, {}},
                         Clip{"pose", {0}, {{"Spine", {rotation}}}, {}, {}}};
  addClips(document, clips);
  if (isPosed) restInLastAnimation(document, record);
  putRecord(document.json, record, asset.mesh.positions, weights);
  return document;
}

Document humanoid() {
  return rigged({{"Hips", -1, {0, 9, 0}},
                 {"Spine", 0, {0, 11, 0}},
                 {"Head", 1, {0, 15, 0}},
                 {"LeftArm", 1, {2, 14, 0}},
                 {"LeftForeArm", 3, {4, 12, 0}},
                 {"LeftHand", 4, {6, 10, 0}},
                 {"RightArm", 1, {-2, 14, 0}},
                 {"RightForeArm", 6, {-4, 12, 0}},
                 {"RightHand", 7, {-6, 10, 0}},
                 {"LeftUpLeg", 0, {1, 8, 0}},
                 {"LeftLeg", 9, {1, 4, 0}},
                 {"LeftFoot", 10, {1, 0, 0}},
                 {"RightUpLeg", 0, {-1, 8, 0}},
                 {"RightLeg", 12, {-1, 4, 0}},
                 {"RightFoot", 13, {-1, 0, 0}}},
                false);
}

Document movedSplats() {
  Splats splats(2, harmonicCount(1));
  splats.centres[1] = splats.scales[0] = Vec3(1, 2, 3);
  Document document = splatDocument("scan", splats);
  document.json["nodes"][0]["scale"] = {1, -2, 1};
  return document;
}

}  // namespace

GltfParts gltfPartsOf(std::string_view input) {
  const std::vector<std::string_view> pieces = split(input);
  GltfParts parts;
  parts.json = pieces[0];
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const size_t space = piece.find(' ');
    if (piece == "missing") {
      parts.pictures.emplace_back();
    } else if (piece.starts_with("image/")) {
      parts.pictures.emplace_back(Picture{0, 8, std::string(piece)});
    } else if (piece.starts_with("draco") && space != std::string_view::npos) {
      parts.decoded.push_back(
          {1, 0, std::string(piece.substr(5, space - 5)), 3, Bytes(piece.begin() + space + 1, piece.end())});
    } else {
      parts.views.emplace_back(piece.begin(), piece.end());
    }
  }
  return parts;
}

Document smallRig() {
  return rigged({{"Hips", -1, {0, 1, 0}}, {"Spine", 0, {0, 2, 0}}}, true);
}

std::vector<std::string> gltfSeeds() {
  const std::string floats = packed<float>(
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1});
  return {joined({kPosed, floats, packed<uint8_t>({0, 1, 2}), floats, "missing", "image/png"}),
          joined({kBusy, floats, packed<uint8_t>({0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 1}),
                  packed<float>({0, 0.1F, 0.2F}), "image/png", "image/webp",
                  "dracoPOSITION " + floats.substr(0, 36), "draco " + packed({0, 1, 2})}),
          inputOf(smallRig()), inputOf(humanoid()), inputOf(movedSplats())};
}

}  // namespace marrow::fuzz
