#include "bindings/subject.h"

#include <emscripten/bind.h>

#include <map>

#include "bindings/networks.h"
#include "formats/fbx/read.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/splat/packed.h"
#include "formats/stl/stl.h"
#include "gltf/limits.h"
#include "gltf/splats.h"
#include "gltf/surface.h"

namespace marrow::js {
namespace {

std::map<std::string, Stage>& stages() {
  static std::map<std::string, Stage> byName;
  return byName;
}

// Returns `{ value }`, `{ question }` or `{ code, message }`. An exception that left WASM would leak its
// stack.
val call(Subject& subject, const std::string& stage, const val& request) {
  val outcome = val::object();
  const auto fail = [&](const Error& error) {
    outcome.set("code", error.code());
    outcome.set("message", std::string(error.what()));
  };
  try {
    outcome.set("value", stages().at(stage)(subject, request));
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

FbxPictures picturesOf(const val& sideFiles) {
  return {[=](const std::string& name, std::span<const uint8_t> bytes) {
            sideFiles.call<void>("embed", name, copyOf(bytes));
          },
          [=](const std::optional<Picture>& roughness, const Picture& metalness) {
            const val packed =
                sideFiles.call<val>("pack", roughness ? val(roughness->id) : val::undefined(), metalness.id);
            return packed.isUndefined() ? std::nullopt : std::optional(toPicture(packed));
          }};
}

}  // namespace

void addStage(const char* name, Stage stage) {
  stages()[name] = stage;
}

Document readDocument(const val& readable) {
  const auto format = readable["format"].as<std::string>();
  if (format == "gltf") return readGltf(toGltfParts(readable));
  const auto name = readable["name"].as<std::string>();
  if (format == "arrays")
    return documentOf(name, toVector<float>(readable["positions"]), toVector<uint32_t>(readable["indices"]));
  // Not a vector, which this file's build for size would first clear a byte at a time.
  const auto size = readable["bytes"]["length"].as<size_t>();
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);  // NOLINT(modernize-avoid-c-arrays)
  const std::span<const uint8_t> content(reinterpret_cast<uint8_t*>(bytes.get()), size);
  viewOf(content).call<void>("set", readable["bytes"]);
  const std::string_view file(bytes.get(), size);
  if (format == "spz") return splatDocument(name, readSpz(file));
  if (format == "splat") return splatDocument(name, readSplatRows(file));
  ScriptedSideFiles files(readable["sideFiles"]);
  if (format == "fbx") return readFbx(content, name, files, picturesOf(readable["sideFiles"]));
  if (format == "obj") return readObj(file, name, files);
  return format == "ply" ? readPly(file, name, files) : readStl(file, name);
}

void Subject::open(Document document) {
  asset_ = openAsset(std::move(document));
  if (asset_.mesh.triangles.empty())
    scan_ = std::make_shared<Scan>(gatherSplats(asset_, asset_.tree.worlds, nullptr, false));
}

const OwnSkin& Subject::own() {
  if (!own_) own_ = readOwnSkin(asset_);
  return *own_;
}

Body& Subject::bodyOf(const val& request) {
  if (!request["positions"].isUndefined()) return movedTo(toPositions(request["positions"]));
  if (!isInOwnBindPose(request)) return shown();
  const std::optional<Mesh>& inBindPose = own().mesh;
  if (!inBindPose) return shown();
  if (!bound_) bound_.emplace(*inBindPose, scan_);
  return *bound_;
}

Body& Subject::movedTo(std::vector<Vec3> positions) {
  checkUnchanged(positions.size());
  if (!moved_ || positions != movedMesh_.positions) {
    movedMesh_ = {std::move(positions), asset_.mesh.triangles};
    moved_.emplace(movedMesh_, scan_);
  }
  return *moved_;
}

// A model given by its path is read again after a cancelled call.
void Subject::checkUnchanged(size_t vertexCount) const {
  if (vertexCount != asset_.mesh.positions.size())
    throw Error("INVALID_FILE", "It has changed since it was rigged. Open it again.");
}

Weights Subject::weightsOf(const val& request) const {
  Weights weights = toWeights(request);
  checkUnchanged(weights.amounts.size() / weights.influences);
  return weights;
}

EMSCRIPTEN_BINDINGS(marrow) {
  emscripten::class_<Subject>("Subject").constructor<>().function("call", &call);
}

}  // namespace marrow::js
