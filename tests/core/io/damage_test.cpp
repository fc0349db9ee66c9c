// Whatever is done to a file, it is refused with an error or opens sound and can be written.
#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "geometry/error.h"
#include "io/glb.h"
#include "io/gltf.h"
#include "io/obj.h"
#include "io/ply.h"
#include "io/samples.h"
#include "io/stl.h"
#include "io/write.h"

namespace marrow {
namespace {

using Read = std::function<Document(const std::string&)>;

// A posed, skinned, morphing triangle with an instanced copy, all drawn from one run of floats.
constexpr const char* kGltf = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0,1]}],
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

Document readSampleGltf(const std::string& json) {
  const Bytes floats = toBytes<float>(
      {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1});
  return readGltf({json, {floats, {0, 1, 2}, floats}, {std::nullopt, Picture{0, 8, "image/png"}}, {}});
}

void rigSoundly(const Asset& asset) {
  const size_t vertices = asset.mesh.positions.size();
  REQUIRE(
      std::ranges::all_of(asset.mesh.positions, [](const Vec3& position) { return position.allFinite(); }));
  REQUIRE(std::ranges::all_of(
      asset.mesh.triangles, [&](const Triangle& triangle) { return std::ranges::max(triangle) < vertices; }));
  const Weights weights{4, std::vector<uint16_t>(4 * vertices), std::vector(4 * vertices, 0.25F)};
  packGlb(withNewRig(asset, {Joint{.name = "root"}}, weights));
  if (!asset.model.skins.empty()) packGlb(withNewWeights(asset, readOwnSkin(asset), weights));
}

// The bindings turn both kinds of exception into coded errors.
bool opens(const Read& read, const std::string& file) {
  try {
    rigSoundly(openAsset(read(file)));
    return true;
  } catch (const Error&) {
    return false;
  } catch (const Json::exception&) {
    return false;
  }
}

void damage(const Read& read, const std::string& file) {
  REQUIRE(opens(read, file));
  for (size_t length = 0; length < file.size(); ++length) opens(read, file.substr(0, length));
  constexpr std::string_view kLikely = "0123456789-9e. \n/\\";
  std::mt19937 random(file.size());
  for (int round = 0; round < 400; ++round) {
    std::string mutant = file;
    mutant[random() % file.size()] =
        round % 2 == 0 ? kLikely[random() % kLikely.size()] : static_cast<char>(random());
    opens(read, mutant);
  }
}

TEST_CASE("damaged OBJ, MTL, PLY and STL files never crash") {
  samples::Files files;
  const auto withMtl = [&](const std::string& obj, const std::string& mtl) {
    files.libraries["a.mtl"] = mtl;
    return readObj(obj, "model", files);
  };
  damage([&](const std::string& file) { return withMtl(file, samples::mtl()); }, samples::obj());
  damage([&](const std::string& file) { return withMtl(samples::obj(), file); }, samples::mtl());
  for (const std::string& sample : {samples::asciiPly(), samples::binaryPly(true)}) {
    damage([&](const std::string& file) { return readPly(file, "model", files); }, sample);
  }
  for (const std::string& sample : {samples::asciiStl(), samples::binaryStl()}) {
    damage([](const std::string& file) { return readStl(file, "model"); }, sample);
  }
}

void replaceEach(const Json& whole, Json& part) {
  static const Json kWrong = Json::parse(R"([null, -1, 1, 3, 0.5, 4294967295, 1e300, "text", [], {}])");
  for (Json& child : part) {
    const Json original = child;
    for (const Json& wrong : kWrong) {
      child = wrong;
      opens(readSampleGltf, whole.dump());
    }
    child = original;
    if (child.is_structured()) replaceEach(whole, child);
  }
}

TEST_CASE("no wrong value anywhere in a glTF crashes") {
  REQUIRE(opens(readSampleGltf, kGltf));
  Json json = Json::parse(kGltf);
  replaceEach(json, json);
}

}  // namespace
}  // namespace marrow
