#include "pipeline/model_file.h"

#include "formats/fbx/read.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/splat/packed.h"
#include "formats/stl/stl.h"
#include "gltf/splats.h"
#include "gltf/surface.h"

namespace marrow {
namespace {

class HostSideFiles : public SideFiles {
 public:
  explicit HostSideFiles(const HostFiles& host) : host_(host) {}

  std::optional<std::string> library(const std::string& name, bool required) override {
    const std::optional<Bytes> bytes = host_.library(name, required);
    if (!bytes) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(bytes->data()), bytes->size());
  }

  std::optional<Picture> picture(const std::string& name, const std::string& library) override {
    return host_.picture(name, library);
  }

  std::optional<Picture> derive(MapRecipe recipe, const std::optional<Picture>& first,
                                const std::optional<Picture>& second) override {
    const auto idOf = [](const std::optional<Picture>& picture) {
      return picture ? std::optional(picture->id) : std::nullopt;
    };
    return host_.derive(recipe, idOf(first), idOf(second));
  }

 private:
  const HostFiles& host_;
};

}  // namespace

Document readDocument(ModelFile file) {
  HostSideFiles sideFiles(file.sideFiles);
  switch (file.format) {
    case InputFormat::Gltf:
      return readGltf(std::move(file.gltf));
    case InputFormat::Fbx:
      return readFbx(file.bytes, file.name, sideFiles,
                     [&](const std::string& name, std::span<const uint8_t> bytes) {
                       file.sideFiles.embed(name, {bytes.begin(), bytes.end()});
                     });
    case InputFormat::Obj:
      return readObj(file.text(), file.name, sideFiles);
    case InputFormat::Ply:
      return readPly(file.text(), file.name, sideFiles);
    case InputFormat::Stl:
      return readStl(file.text(), file.name);
    case InputFormat::Splat:
      return splatDocument(file.name, readSplatRows(file.text()));
    case InputFormat::Spz:
      return splatDocument(file.name, readSpz(file.text()));
    default:
      return documentOf(file.name, file.positions, std::move(file.indices), file.uvs);
  }
}

}  // namespace marrow
